/* Number.prototype.toString in a radix other than 10, where ECMAScript leaves the last digits to the engine. */

/* A finite double has at most 1,024 binary digits before the point and 1,074 after it. */
#define JS_RADIX_TEXT_SIDE 1080

/* Digits are produced in double arithmetic, as V8's are: programs make identifiers of `x.toString(36)`. */
static JSValue js_double_to_radix_string(JSContext *ctx, double number, int radix)
{
    char text[2 * JS_RADIX_TEXT_SIDE], *point = text + JS_RADIX_TEXT_SIDE, *start = point, *end = point + 1;
    double magnitude = fabs(number), integer = floor(magnitude), fraction = magnitude - integer;
    /* a remainder below half the distance to the next double needs no digit */
    double tolerance = fmax((uint64_as_float64(float64_as_uint64(magnitude) + 1) - magnitude) / 2, DBL_TRUE_MIN);

    *point = '.';
    while (fraction >= tolerance) {
        int digit = fraction *= radix;

        tolerance *= radix;
        fraction -= digit;
        *end++ = digits[digit];
        if ((fraction > 0.5 || (fraction == 0.5 && digit % 2)) && fraction + tolerance > 1) {
            while (end[-1] == digits[radix - 1])
                end--;
            if (end - 1 == point)
                integer++;
            else
                end[-1] = digits[js_to_digit(end[-1]) + 1];
            break;
        }
    }
    if (end - 1 == point)
        end = point;
    /* the digits beyond a double's precision are zeros */
    for (; integer / radix >= 0x1p53; integer /= radix)
        *--start = '0';
    do {
        double remainder = fmod(integer, radix);
        *--start = digits[(int)remainder];
        integer = (integer - remainder) / radix;
    } while (integer > 0);
    if (number < 0)
        *--start = '-';
    return js_new_string8_len(ctx, start, end - start);
}
