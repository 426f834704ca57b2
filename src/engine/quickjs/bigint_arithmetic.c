/*
 * Multiplication and division of long BigInts in less than quadratic time: Karatsuba's method, and the recursive
 * division of Burnikel and Ziegler. Shorter operands go to upstream's schoolbook functions.
 */

#define JS_MP_SPLIT_LIMBS 40

/* Each level of a product takes 4 * (half + 1) limbs. The constant covers the rounding at all levels. */
#define JS_MP_PRODUCT_SCRATCH(limb_count) (4 * (size_t)(limb_count) + 512)

/* target += operand, where operand_count <= target_count. Returns the carry. */
static no_inline js_limb_t js_mp_add_to(js_limb_t *target, int target_count, const js_limb_t *operand,
                                        int operand_count)
{
    js_limb_t carry = js_mp_add(target, target, operand, operand_count, 0);

    for (int index = operand_count; carry && index < target_count; index++)
        carry = ++target[index] == 0;
    return carry;
}

/* target -= operand, where operand_count <= target_count. Returns the borrow. */
static no_inline js_limb_t js_mp_subtract_from(js_limb_t *target, int target_count, const js_limb_t *operand,
                                               int operand_count)
{
    js_limb_t borrow = js_mp_sub(target, target, operand, operand_count, 0);

    for (int index = operand_count; borrow && index < target_count; index++)
        borrow = target[index]-- == 0;
    return borrow;
}

/* Writes the half + 1 limbs of the sum of the low `half` limbs of `operand` and the rest. */
static void js_mp_add_halves(js_limb_t *sum, const js_limb_t *operand, int count, int half)
{
    memcpy(sum, operand, half * sizeof(*sum));
    sum[half] = js_mp_add_to(sum, half, operand + half, count - half);
}

static void js_mp_multiply_split(js_limb_t *product, const js_limb_t *a, int a_count, const js_limb_t *b, int b_count,
                                 js_limb_t *scratch)
{
    int half = (a_count + 1) / 2, count = a_count + b_count;

    if (a_count < b_count) {
        js_mp_multiply_split(product, b, b_count, a, a_count, scratch);
    } else if (b_count < JS_MP_SPLIT_LIMBS) {
        js_mp_mul_basecase(product, a, a_count, b, b_count);
    } else if (b_count <= half) {
        js_mp_multiply_split(product, a, half, b, b_count, scratch);
        memset(product + half + b_count, 0, (a_count - half) * sizeof(*product));
        js_mp_multiply_split(scratch, a + half, a_count - half, b, b_count, scratch + count - half);
        js_mp_add_to(product + half, count - half, scratch, count - half);
    } else {
        int middle_count = 2 * (half + 1);
        js_limb_t *a_sum = scratch, *b_sum = a_sum + half + 1, *middle = b_sum + half + 1;

        js_mp_multiply_split(product, a, half, b, half, scratch);
        js_mp_multiply_split(product + 2 * half, a + half, a_count - half, b + half, b_count - half, scratch);
        js_mp_add_halves(a_sum, a, a_count, half);
        js_mp_add_halves(b_sum, b, b_count, half);
        js_mp_multiply_split(middle, a_sum, half + 1, b_sum, half + 1, middle + middle_count);
        js_mp_subtract_from(middle, middle_count, product, 2 * half);
        js_mp_subtract_from(middle, middle_count, product + 2 * half, count - 2 * half);
        js_mp_add_to(product + half, count - half, middle, min_int(middle_count, count - half));
    }
}

/* As js_mp_mul_basecase(). Returns -1 after throwing. */
static int js_mp_multiply(JSContext *ctx, js_limb_t *product, const js_limb_t *a, int a_count, const js_limb_t *b,
                          int b_count)
{
    js_limb_t *scratch = NULL;

    if (min_int(a_count, b_count) >= JS_MP_SPLIT_LIMBS &&
        !(scratch = js_malloc(ctx, JS_MP_PRODUCT_SCRATCH(max_int(a_count, b_count)) * sizeof(*scratch))))
        return -1;
    js_mp_multiply_split(product, a, a_count, b, b_count, scratch);
    if (scratch)
        js_free(ctx, scratch);
    return 0;
}

/* Whether base ** exponent certainly exceeds the size limit, so that it is refused before any multiplication. */
static bool js_is_power_too_large(const JSBigInt *base, uint32_t exponent)
{
    int top = base->len - 1;
    double leading = (js_slimb_t)base->tab[top] + (top > 0 ? base->tab[top - 1] * 0x1p-32 : 0);

    return (log2(fabs(leading)) + top * JS_LIMB_BITS) * exponent > JS_BIGINT_MAX_SIZE * JS_LIMB_BITS;
}

/* Divides the quotient_count + divisor_count limbs of `dividend`, and leaves the remainder in its low limbs. Returns
   the quotient's bit above quotient_count limbs. The divisor's top bit is set. */
static js_limb_t js_mp_divide_split(js_limb_t *quotient, int quotient_count, js_limb_t *dividend,
                                    const js_limb_t *divisor, int divisor_count, js_limb_t *scratch)
{
    js_limb_t top_bit, borrow, one = 1;
    int low_count;

    if (min_int(quotient_count, divisor_count) < JS_MP_SPLIT_LIMBS) {
        js_limb_t next_limb = quotient[quotient_count];

        js_mp_divnorm(quotient, dividend, quotient_count + divisor_count, divisor, divisor_count);
        top_bit = quotient[quotient_count];
        quotient[quotient_count] = next_limb;
    } else if (quotient_count >= divisor_count) {
        low_count = quotient_count / 2;
        top_bit = js_mp_divide_split(quotient + low_count, quotient_count - low_count, dividend + low_count, divisor,
                                     divisor_count, scratch);
        js_mp_divide_split(quotient, low_count, dividend, divisor, divisor_count, scratch);
    } else {
        /* the divisor's high limbs alone give a quotient that is at most 2 too large */
        low_count = divisor_count - quotient_count;
        top_bit = js_mp_divide_split(quotient, quotient_count, dividend + low_count, divisor + low_count,
                                     quotient_count, scratch);
        js_mp_multiply_split(scratch, quotient, quotient_count, divisor, low_count, scratch + divisor_count);
        borrow = js_mp_subtract_from(dividend, divisor_count, scratch, divisor_count);
        if (top_bit)
            borrow += js_mp_subtract_from(dividend + quotient_count, low_count, divisor, low_count);
        while (borrow) {
            top_bit -= js_mp_subtract_from(quotient, quotient_count, &one, 1);
            borrow -= js_mp_add_to(dividend, divisor_count, divisor, divisor_count);
        }
    }
    return top_bit;
}

/* As js_mp_divnorm(). Returns -1 after throwing. */
static int js_mp_divide(JSContext *ctx, js_limb_t *quotient, js_limb_t *dividend, int dividend_count,
                        const js_limb_t *divisor, int divisor_count)
{
    int quotient_count = dividend_count - divisor_count;
    js_limb_t *scratch = NULL;

    if (min_int(quotient_count, divisor_count) >= JS_MP_SPLIT_LIMBS &&
        !(scratch = js_malloc(ctx, (divisor_count + JS_MP_PRODUCT_SCRATCH(divisor_count)) * sizeof(*scratch))))
        return -1;
    quotient[quotient_count] = 0;
    quotient[quotient_count] = js_mp_divide_split(quotient, quotient_count, dividend, divisor, divisor_count, scratch);
    if (scratch)
        js_free(ctx, scratch);
    return 0;
}

static JSBigInt *js_bigint_pow(JSContext *ctx, const JSBigInt *a, JSBigInt *b)
{
    uint32_t e;
    int n_bits, i;
    JSBigInt *r, *r1;

    /* b must be >= 0 */
    if (js_bigint_sign(b)) {
        JS_ThrowRangeError(ctx, "Exponent must be non-negative");
        return NULL;
    }
    if (b->len == 1 && b->tab[0] == 0) {
        /* a^0 = 1 */
        return js_bigint_new_si(ctx, 1);
    } else if (a->len == 1) {
        js_limb_t v;
        bool is_neg;

        v = a->tab[0];
        if (v <= 1)
            return js_bigint_new_si(ctx, v);
        else if (v == -1)
            return js_bigint_new_si(ctx, 1 - 2 * (b->tab[0] & 1));
        is_neg = (js_slimb_t)v < 0;
        if (is_neg)
            v = -v;
        if ((v & (v - 1)) == 0) {
            uint64_t e1;
            int n;
            /* v = 2^n */
            n = JS_LIMB_BITS - 1 - js_limb_clz(v);
            if (b->len > 1)
                goto overflow;
            if (b->tab[0] > INT32_MAX)
                goto overflow;
            e = b->tab[0];
            e1 = (uint64_t)e * n;
            if (e1 > JS_BIGINT_MAX_SIZE * JS_LIMB_BITS)
                goto overflow;
            e = e1;
            if (is_neg)
                is_neg = b->tab[0] & 1;
            r = js_bigint_new(ctx, (e + JS_LIMB_BITS + 1 - is_neg) / JS_LIMB_BITS);
            if (!r)
                return NULL;
            memset(r->tab, 0, sizeof(r->tab[0]) * r->len);
            r->tab[e / JS_LIMB_BITS] = (js_limb_t)(1 - 2 * is_neg) << (e % JS_LIMB_BITS);
            return r;
        }
    }
    if (b->len > 1)
        goto overflow;
    if (b->tab[0] > INT32_MAX)
        goto overflow;
    e = b->tab[0];
    n_bits = 32 - clz32(e);
    if (js_is_power_too_large(a, e))
        goto overflow;

    r = js_bigint_new(ctx, a->len);
    if (!r)
        return NULL;
    memcpy(r->tab, a->tab, a->len * sizeof(a->tab[0]));
    for (i = n_bits - 2; i >= 0; i--) {
        r1 = js_bigint_mul(ctx, r, r);
        js_free(ctx, r);
        if (!r1)
            return NULL;
        r = r1;
        if ((e >> i) & 1) {
            r1 = js_bigint_mul(ctx, r, a);
            js_free(ctx, r);
            if (!r1)
                return NULL;
            r = r1;
        }
    }
    return r;
overflow:
    JS_ThrowRangeError(ctx, "Maximum BigInt size exceeded");
    return NULL;
}
