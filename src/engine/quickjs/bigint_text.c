/* Converts long BigInts to and from text by halves, so that a conversion costs a few multiplications. */

/* powers[level] is the radix to the power of digits_per_limb << level, or NULL until it is needed. */
typedef struct JSRadixPowers {
    JSContext *ctx;
    int radix;
    JSBigInt *powers[32];
} JSRadixPowers;

static JSBigInt *js_get_radix_power(JSRadixPowers *table, int level)
{
    JSBigInt *root;

    if (!table->powers[level] && level == 0)
        table->powers[0] = js_bigint_new_si64(table->ctx, js_radix_base_table[table->radix - 2]);
    else if (!table->powers[level] && (root = js_get_radix_power(table, level - 1)))
        table->powers[level] = js_bigint_mul(table->ctx, root, root);
    return table->powers[level];
}

static void js_free_radix_powers(JSRadixPowers *table)
{
    for (int level = 0; table->powers[level]; level++)
        js_free(table->ctx, table->powers[level]);
}

/* The level whose power has between one and two thirds of `limb_count` limbs. */
static int js_get_split_level(int limb_count)
{
    return 31 - clz32(limb_count * 2 / 3);
}

/* Writes the digits of `number`, which is not negative, so that they end at `end`. Returns -1 after throwing. */
static int js_write_bigint_digits(JSRadixPowers *table, JSBigInt *number, char *end)
{
    JSContext *ctx = table->ctx;

    if (number->len <= JS_BIGINT_TEXT_SPLIT_LIMBS) {
        JSValue text = js_bigint_to_string1(ctx, JS_MKPTR(JS_TAG_BIG_INT, number), table->radix);
        JSString *string = JS_VALUE_GET_STRING(text);

        if (JS_IsException(text))
            return -1;
        memcpy(end - string->len, str8(string), string->len);
        JS_FreeValue(ctx, text);
        return 0;
    }
    int level = js_get_split_level(number->len);
    JSBigInt *power = js_get_radix_power(table, level);
    JSBigInt *high = power ? js_bigint_divrem(ctx, number, power, false) : NULL;
    JSBigInt *product = high ? js_bigint_mul(ctx, high, power) : NULL;
    JSBigInt *low = product ? js_bigint_add(ctx, number, product, true) : NULL;

    js_free(ctx, product);
    bool has_failed = !low || js_write_bigint_digits(table, low, end) ||
                      js_write_bigint_digits(table, high, end - (js_digits_per_limb_table[table->radix - 2] << level));
    js_free(ctx, low);
    js_free(ctx, high);
    return has_failed ? -1 : 0;
}

/* Fills `buffer` up to `end` with the digits of the positive `number`. Returns the first digit, or NULL after
   throwing. The radix is not a power of two. */
static char *js_format_long_bigint(JSContext *ctx, JSBigInt *number, int radix, char *buffer, char *end)
{
    JSRadixPowers table = {ctx, radix};

    memset(buffer, '0', end - buffer);
    buffer = js_write_bigint_digits(&table, number, end) ? NULL : buffer + strspn(buffer, "0");
    js_free_radix_powers(&table);
    return buffer;
}

static JSBigInt *js_read_bigint_digits(JSRadixPowers *table, const char *text, int digit_count, bool is_negative)
{
    JSContext *ctx = table->ctx;

    if (digit_count <= JS_BIGINT_TEXT_SPLIT_DIGITS) {
        char terminated[JS_BIGINT_TEXT_SPLIT_DIGITS + 2] = "-";

        memcpy(terminated + 1, text, digit_count);
        return js_bigint_from_string(ctx, terminated + !is_negative, 10);
    }
    int level = js_get_split_level(digit_count / JS_LIMB_DIGITS), low_count = JS_LIMB_DIGITS << level;
    JSBigInt *power = js_get_radix_power(table, level);
    JSBigInt *high = power ? js_read_bigint_digits(table, text, digit_count - low_count, is_negative) : NULL;
    JSBigInt *product = high ? js_bigint_mul(ctx, high, power) : NULL;
    JSBigInt *low = product ? js_read_bigint_digits(table, text + digit_count - low_count, low_count, false) : NULL;
    JSBigInt *sum = low ? js_bigint_add(ctx, product, low, is_negative) : NULL;

    js_free(ctx, high);
    js_free(ctx, product);
    js_free(ctx, low);
    return sum;
}

/* `text` holds decimal digits only. Returns NULL after throwing. */
static JSBigInt *js_parse_long_bigint(JSContext *ctx, const char *text, int digit_count, bool is_negative)
{
    JSRadixPowers table = {ctx, 10};
    JSBigInt *number = js_read_bigint_digits(&table, text, digit_count, is_negative);

    js_free_radix_powers(&table);
    return number;
}
