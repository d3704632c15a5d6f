/* What lies behind an Input that came from files: for the writers, and for step 11. */
#ifndef FILES_INPUT_FILES_H
#define FILES_INPUT_FILES_H

#include "files/envi_file.h"
#include "files/input.h"

struct InputFiles {
    EnviFile cube;
    EnviFile library; /* of a CSV file, only data_path */
};

#endif
