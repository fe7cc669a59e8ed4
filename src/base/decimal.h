/* Numbers as decimal text, with the same bytes as printf gives in the C locale, in a tenth of its time. */
#pragma once

#include <stdint.h>

/* The room that each of these needs. They return the end of what they wrote, and add no NUL. */
enum { CLV_DECIMAL_ROOM = 48 };

char *clv_put_whole(char *at, uint64_t number);

/* As "%.*g", for 1 to 17 digits. */
char *clv_put_significant(char *at, double number, int digits);

/* As "%.*f". NULL for a number of more than 17 digits. */
char *clv_put_fixed(char *at, double number, int decimals);
