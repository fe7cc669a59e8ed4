/* The kernels in single precision, eight contacts at a time. */
#define DEM_LANES_AVX2
#include "engines/dem/kernel/kernels.h"

const dem_kernels clv_dem_kernels_avx2 = DEM_KERNELS;
