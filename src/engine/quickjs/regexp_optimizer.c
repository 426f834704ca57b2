/*
 * Rewrites the bytecode of a regular expression that is in use.
 *
 * For each instruction it finds the set of next characters with which a match can go on from
 * there. Choices that cannot succeed are then never tried, and repeats of one character run in
 * a loop. New opcodes are written over old ones of the same size, so jumps stay valid.
 * The sets, after a count byte, precede the code.
 */

/* A set has a bit for each Latin-1 character, then these: */
enum {
    RE_SET_WIDE = 256, /* some other character */
    RE_SET_END,        /* the end of the input */
    RE_SET_INSIDE,     /* a position after the start of the input */
    RE_SET_APART,      /* shares no character with the run that it follows */
};
#define RE_SET_SIZE 33
#define RE_SET_COUNT_MAX 255

typedef struct {
    uint8_t bits[RE_SET_SIZE];
} RESet;

typedef struct {
    const uint8_t *code;
    uint16_t *index; /* from an instruction's position to its entry of 'first' */
    RESet *first;
    RESet *pool; /* the sets in use; the first one is full */
    int pool_count;
} REOptimizer;

static force_inline bool re_set_has(const uint8_t *set, uint32_t c)
{
    return (set[c >> 3] >> (c & 7)) & 1;
}

static void re_set_add(RESet *set, uint32_t c)
{
    set->bits[c >> 3] |= 1 << (c & 7);
}

static void re_set_fill(RESet *set)
{
    memset(set, 0xff, sizeof(*set));
    set->bits[RE_SET_APART >> 3] = (1 << (RE_SET_APART & 7)) - 1;
}

static int re_op_size(const uint8_t *pc)
{
    int size = reopcode_info[*pc].size;

    if (*pc >= REOP_range && *pc <= REOP_range32_i)
        return size + get_u16(pc + 1) * (*pc >= REOP_range32 ? 8 : 4);
    if (*pc >= REOP_back_reference && *pc <= REOP_backward_back_reference_i)
        return size + pc[1];
    return size;
}

static bool re_op_consumes(int op)
{
    return (op >= REOP_char && op <= REOP_not_space) || (op >= REOP_range && op <= REOP_range32_i);
}

/* the target of the jump at 'pos', whose offset is its last operand */
static int re_jump_target(const uint8_t *code, int pos)
{
    int end = pos + reopcode_info[code[pos]].size;
    return end + get_i32(code + end - 4);
}

static RESet *re_first(REOptimizer *o, int pos)
{
    return &o->first[o->index[pos]];
}

static void re_set_of_op(RESet *set, const uint8_t *pc, bool is_unicode)
{
    re_set_add(set, RE_SET_INSIDE);
    if (*pc == REOP_char) {
        re_set_add(set, min_uint32(get_u16(pc + 1), RE_SET_WIDE));
    } else if (*pc == REOP_range) {
        for (int i = 0; i < get_u16(pc + 1); i++) {
            uint32_t last = min_uint32(get_u16(pc + 5 + 4 * i), RE_SET_WIDE);
            for (uint32_t c = min_uint32(get_u16(pc + 3 + 4 * i), last); c <= last; c++)
                re_set_add(set, c);
        }
    } else {
        for (uint32_t c = 0; c < 256; c++) {
            if (re_accepts(pc, c, is_unicode))
                re_set_add(set, c);
        }
        re_set_add(set, RE_SET_WIDE);
    }
}

/* Derives the set of an instruction that consumes nothing. Returns true if it grew. */
static bool re_update_first(REOptimizer *o, int pos)
{
    const uint8_t *pc = o->code + pos;
    int next = pos + re_op_size(pc);
    RESet set = {0};

    switch (*pc) {
    case REOP_line_end_m:
        re_set_add(&set, '\n');
        re_set_add(&set, '\r');
        re_set_add(&set, RE_SET_WIDE);
        /* fall thru */
    case REOP_line_end:
        re_set_add(&set, RE_SET_END);
        re_set_add(&set, RE_SET_INSIDE);
        break;
    case REOP_line_start:
        set = *re_first(o, next);
        set.bits[RE_SET_INSIDE >> 3] &= ~(1 << (RE_SET_INSIDE & 7));
        break;
    case REOP_lookahead:
        /* both its body and what follows it must match here */
        set = *re_first(o, next);
        for (int i = 0; i < RE_SET_SIZE; i++)
            set.bits[i] &= re_first(o, re_jump_target(o->code, pos))->bits[i];
        break;
    case REOP_goto:
    case REOP_negative_lookahead:
        set = *re_first(o, re_jump_target(o->code, pos));
        break;
    case REOP_split_goto_first:
    case REOP_split_next_first:
    case REOP_loop:
    case REOP_loop_split_goto_first:
    case REOP_loop_split_next_first:
    case REOP_loop_check_adv_split_goto_first:
    case REOP_loop_check_adv_split_next_first:
        set = *re_first(o, next);
        for (int i = 0; i < RE_SET_SIZE; i++)
            set.bits[i] |= re_first(o, re_jump_target(o->code, pos))->bits[i];
        break;
    case REOP_line_start_m:
    case REOP_save_start:
    case REOP_save_end:
    case REOP_save_reset:
    case REOP_set_i32:
    case REOP_set_char_pos:
    case REOP_check_advance:
    case REOP_word_boundary:
    case REOP_word_boundary_i:
    case REOP_not_word_boundary:
    case REOP_not_word_boundary_i:
        set = *re_first(o, next);
        break;
    default:
        re_set_fill(&set);
        break;
    }
    if (!memcmp(&set, re_first(o, pos), sizeof(set)))
        return false;
    *re_first(o, pos) = set;
    return true;
}

/* returns -1 if the pool is full */
static int re_pool_set(REOptimizer *o, const RESet *set)
{
    for (int i = 0; i < o->pool_count; i++) {
        if (!memcmp(&o->pool[i], set, sizeof(*set)))
            return i;
    }
    if (o->pool_count == RE_SET_COUNT_MAX)
        return -1;
    o->pool[o->pool_count] = *set;
    return o->pool_count++;
}

static int re_pool_guard(REOptimizer *o, int pos)
{
    return max_int(re_pool_set(o, re_first(o, pos)), 0);
}

/* Writes a run of the instruction at 'x', followed by the one at 'next', to 'out'. */
static bool re_write_run(REOptimizer *o, uint8_t *out, int op, int x, int next)
{
    const RESet *set = re_first(o, x);
    RESet follow = *re_first(o, next);
    int idx = re_pool_set(o, set);
    int common = re_set_has(set->bits, RE_SET_WIDE) && re_set_has(follow.bits, RE_SET_WIDE);

    if (idx < 0)
        return false;
    for (int i = 0; i < 256 / 8; i++)
        common |= set->bits[i] & follow.bits[i];
    if (!common)
        re_set_add(&follow, RE_SET_APART);
    out[0] = op;
    out[1] = idx;
    out[2] = max_int(re_pool_set(o, &follow), 0);
    return true;
}

/* the position after the instruction at 'pos' if that consumes a character, otherwise -1 */
static int re_skip_char_op(const uint8_t *code, int pos)
{
    return re_op_consumes(code[pos]) ? pos + re_op_size(code + pos) : -1;
}

static void re_rewrite_split(REOptimizer *o, uint8_t *out, int pos)
{
    const uint8_t *code = o->code;
    bool goto_first = code[pos] == REOP_split_goto_first;
    int next = pos + 5, target = re_jump_target(code, pos);
    int after = re_skip_char_op(code, next);
    bool is_star = after > 0 && after + 5 == target && code[after] == REOP_goto && re_jump_target(code, after) == pos;

    if (is_star && goto_first && !re_set_has(re_first(o, target)->bits, RE_SET_INSIDE)) {
        out[0] = REOP_goto; /* such as the search for a pattern that starts with ^ */
        return;
    }
    put_u16(out + 3, target - next);
    if (is_star && re_write_run(o, out, goto_first ? REOP_lazy_star : REOP_star, next, target))
        return;
    if (goto_first && re_skip_char_op(code, target) == pos && re_write_run(o, out, REOP_plus, target, next))
        return;
    out[0] = goto_first ? REOP_guarded_split_goto_first : REOP_guarded_split_next_first;
    out[1] = re_pool_guard(o, goto_first ? target : next);
    out[2] = re_pool_guard(o, goto_first ? next : target);
}

static void re_rewrite(REOptimizer *o, uint8_t *out, int pos)
{
    const uint8_t *code = o->code, *pc = code + pos;
    uint32_t max;
    int idx, x, loop;

    switch (*pc) {
    case REOP_range:
    case REOP_range_i:
        if (get_u16(pc + 1) < 256 && (idx = re_pool_set(o, re_first(o, pos))) >= 0) {
            out[0] = *pc == REOP_range ? REOP_set : REOP_set_i;
            out[1] = get_u16(pc + 1);
            out[2] = idx;
        }
        break;
    case REOP_split_goto_first:
    case REOP_split_next_first:
        re_rewrite_split(o, out, pos);
        break;
    case REOP_set_i32:
        x = pos + 6;
        loop = re_skip_char_op(code, x);
        max = get_u32(pc + 2);
        if (loop > 0 && loop - x < 256 && (max < 0xffff || max == INT32_MAX) &&
            (code[loop] == REOP_loop || code[loop] == REOP_loop_split_goto_first) && re_jump_target(code, loop) == x &&
            re_write_run(o, out, REOP_repeat, x, loop + re_op_size(code + loop))) {
            out[3] = loop - x;
            put_u16(out + 4, min_uint32(max, 0xffff));
        }
        break;
    }
}

uint8_t *lre_optimize(int *plen, const uint8_t *bc_buf, int bc_buf_len, void *opaque)
{
    int len = get_u32(bc_buf + RE_HEADER_BYTECODE_LEN), flags = lre_get_flags(bc_buf);
    bool grew, is_unicode = flags & (LRE_FLAG_UNICODE | LRE_FLAG_UNICODE_SETS);
    REOptimizer o = {.code = bc_buf + RE_HEADER_LEN, .pool_count = 1};
    int i, pos, count = 0, sets_size;
    uint8_t *work, *code, *res;
    uint16_t *starts;

    if ((flags & LRE_FLAG_OPTIMIZED) || len > INT16_MAX || bc_buf[RE_HEADER_REGISTER_COUNT] == REGISTER_COUNT_MAX)
        return NULL;
    for (pos = 0; pos < len; pos += re_op_size(o.code + pos))
        count++;
    work =
        lre_realloc(opaque, NULL, (len + count) * sizeof(uint16_t) + (count + RE_SET_COUNT_MAX) * sizeof(RESet) + len);
    if (!work)
        return NULL;
    o.index = (uint16_t *)work;
    starts = o.index + len;
    o.first = memset(starts + count, 0, count * sizeof(RESet));
    o.pool = o.first + count;
    code = memcpy(o.pool + RE_SET_COUNT_MAX, o.code, len);
    re_set_fill(&o.pool[0]);

    for (i = pos = 0; pos < len; pos += re_op_size(o.code + pos), i++) {
        starts[i] = pos;
        o.index[pos] = i;
        if (re_op_consumes(o.code[pos]))
            re_set_of_op(&o.first[i], o.code + pos, is_unicode);
    }
    do {
        grew = false;
        for (i = count - 1; i >= 0; i--) {
            if (!re_op_consumes(o.code[starts[i]]))
                grew |= re_update_first(&o, starts[i]);
        }
    } while (grew);
    for (i = 0; i < count; i++)
        re_rewrite(&o, code + starts[i], starts[i]);

    sets_size = 1 + o.pool_count * sizeof(RESet);
    *plen = bc_buf_len + sets_size;
    res = lre_realloc(opaque, NULL, *plen);
    if (res) {
        uint8_t *out = res + RE_HEADER_LEN;
        memcpy(res, bc_buf, RE_HEADER_LEN);
        put_u16(res + RE_HEADER_FLAGS, flags | LRE_FLAG_OPTIMIZED);
        res[RE_HEADER_REGISTER_COUNT]++; /* see RE_EXEC_STATE_RUN */
        put_u32(res + RE_HEADER_BYTECODE_LEN, sets_size + len);
        out[0] = o.pool_count;
        memcpy(out + 1, o.pool, sets_size - 1);
        memcpy(out + sets_size, code, len);
        memcpy(out + sets_size + len, o.code + len, bc_buf_len - RE_HEADER_LEN - len);
    }
    lre_realloc(opaque, work, 0);
    return res;
}
