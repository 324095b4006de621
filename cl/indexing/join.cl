// Copies up to 16 arrays to their places, side by side, in a matrix.
//
// WORD  a type of the size of one element
// TILE  elements of one part that a group copies

typedef struct {
    long offset, row_stride, column_stride;  // Of the source.
    long first_column, width;                // In the destination. An unused part has no width.
} Part;

typedef struct {
    long rows, row_length;
    Part part[16];
} Join;

#define EACH_PART(f) \
    f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define SOURCE_PARAMETER(n) , __global const WORD *source##n

// The tiles are numbered through all parts. A constant `n` keeps the parts out of private memory.
#define LOOK_IN(n)                                                   \
    if (tile >= 0) {                                                 \
        part = all.part[n], source = source##n, first = tile * TILE; \
        tile -= (all.rows * part.width + TILE - 1) / TILE;           \
    }

#define COPY(row, column)                                                  \
    destination[(row) * all.row_length + part.first_column + (column)] = \
        source[part.offset + (row) * part.row_stride + (column) * part.column_stride]

__kernel void join(const Join all, __global WORD *destination EACH_PART(SOURCE_PARAMETER)) {
    long tile = get_group_id(0), first = 0;
    Part part = all.part[0];
    __global const WORD *source = source0;
    EACH_PART(LOOK_IN)

    const long end = min(first + TILE, all.rows * part.width);
    long row = first / part.width, column = first % part.width;
    if (get_local_size(0) == 1) {
        for (long left = end - first; left > 0; row++, column = 0) {
            const long stop = min(part.width, column + left);
            left -= stop - column;
            for (; column < stop; column++) COPY(row, column);
        }
        return;
    }
    // Within a tile, a division of 32 bits finds the row.
    const int before_next_row = min(part.width - column, (long)TILE);
    const int width = min(part.width, (long)TILE);
    for (int i = get_local_id(0); i < end - first; i += get_local_size(0)) {
        const int past = i - before_next_row;
        COPY(past < 0 ? row : row + 1 + past / width, past < 0 ? column + i : past % width);
    }
}
