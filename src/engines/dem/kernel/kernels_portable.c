/* The kernels in double precision, one contact at a time. */
#include "engines/dem/kernel/kernels.h"

const dem_kernels clv_dem_kernels_portable = DEM_KERNELS;
