# Layout and static analysis of every source file. Each clean file leaves a stamp, so that
# `make -j lint` shares out the work and a second run looks only at what changed.

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy

CODE := $(sort $(shell find common steps tests -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' \
    -o -name '*.cpp' 2>/dev/null))
HEADERS := $(filter %.h %.cuh,$(CODE))

.PHONY: format lint lint-format

## format: lay out all sources with clang-format
format:
	@$(CLANG_FORMAT) -i $(CODE)

lint-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(CODE)

# The files that call the CUDA runtime need the toolkit's headers.
CUDA_INCLUDES = $(if $(NVCC),$(shell $(NVCC) --dryrun -c x.cu 2>&1 | \
    sed -n 's/^.. INCLUDES=//p' | tr -d '"' | sed 's/-I/-isystem /g'))
TIDY_C := $(filter-out $(if $(NVCC),,common/device/gpu%),$(filter %.c,$(CODE)))
TIDY_C_FLAGS = -std=c11 -D_GNU_SOURCE -Icommon -Itests -fopenmp $(WARNINGS) $(CRITERION_FLAGS) \
    -DNAME='""' -DFOLDER='""' -DNEXT='""' -DCOMMIT='""' -DHAS_GPU_BUILD=1

# clang-tidy counts the warnings that it hid in system headers even when told to be quiet.
tidy = $(CLANG_TIDY) --quiet $1 > $@.log 2>&1 || { grep -v ' generated\.$$' $@.log; exit 1; }; \
    mv $@.log $@

$(BUILD)/lint/%.c.ok: %.c $(HEADERS) .clang-tidy
	$(call say,tidy,$<) $(call tidy,$< -- $(TIDY_C_FLAGS) $(if $(filter common/device/gpu%,$<),$(CUDA_INCLUDES)))

## lint: check all sources with clang-format and clang-tidy
lint: lint-format $(TIDY_C:%=$(BUILD)/lint/%.ok)
