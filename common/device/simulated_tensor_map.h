/* The simulated twins of device/tensor_map.h, which says what each does. */
#ifndef DEVICE_SIMULATED_TENSOR_MAP_H
#define DEVICE_SIMULATED_TENSOR_MAP_H

typedef struct {
    const float *matrix;
    int rows;
    size_t columns;
    int box_rows, box_columns;
} TensorMap;

static inline TensorMap map_matrix(const float *matrix, int rows, size_t columns, int box_rows,
                                   int box_columns)
{
    return {matrix, rows, columns, box_rows, box_columns};
}

__device__ SIM_INLINE void copy_box(void *shared, const TensorMap *map, int row, int line,
                                    Mbarrier *)
{
    for (int at = threadIdx.x % WARP * 4; at < map->box_rows * map->box_columns; at += WARP * 4) {
        int down = at / LINE % map->box_rows, across = at / LINE / map->box_rows;
        size_t column = (size_t)(line + across) * LINE + swizzled(down, at);
        bool inside = row + down < map->rows && column < map->columns;
        const float *from =
            inside ? &map->matrix[(row + down) * map->columns + column] : map->matrix;
        sim_async_copy((float *)shared + at, from, 16, inside ? 0 : 16);
    }
}

#endif
