/*
 * TimSort, after Tim Peters's description (listsort.txt).
 *
 * The order that an inconsistent comparator gives depends on every comparison, so the thresholds here are those with
 * which the sequence of comparator calls is V8's. Whatever the comparator returns, the result is a permutation.
 */

#define JS_SORT_MIN_RUN_SEARCH 8 /* shorter input is sorted by insertion alone */
#define JS_SORT_MAX_MIN_RUN 64
#define JS_SORT_GALLOP_WINS 7
#define JS_SORT_MAX_RUNS 48 /* pending run lengths grow at least as Fibonacci numbers do */

typedef struct JSTimSort {
    JSSortOrder *order;
    JSSortEntry *scratch; /* holds the shorter run of a merge */
    int min_gallop;
} JSTimSort;

/* The unmerged part of a run. `next` moves by the merge's step. */
typedef struct JSMergeRun {
    JSSortEntry *next;
    ssize_t count;
} JSMergeRun;

/* Extends the sorted prefix of `sorted_count` entries to `count` entries. */
static void js_sort_by_insertion(JSSortOrder *order, JSSortEntry *entries, ssize_t sorted_count, ssize_t count)
{
    for (; sorted_count < count; sorted_count++) {
        JSSortEntry pivot = entries[sorted_count];
        ssize_t low = 0, high = sorted_count;

        while (low < high) {
            ssize_t middle = (size_t)(low + high) / 2;
            if (js_sort_is_less(order, &pivot, &entries[middle]))
                high = middle;
            else
                low = middle + 1;
        }
        for (high = sorted_count; high > low; high--)
            entries[high] = entries[high - 1];
        entries[low] = pivot;
    }
}

/* Returns the length of the run at `entries`, which is reversed if it is strictly descending. */
static ssize_t js_sort_find_run(JSSortOrder *order, JSSortEntry *entries, ssize_t count)
{
    ssize_t length = 2;
    bool is_descending;

    if (count < 2)
        return count;
    is_descending = js_sort_is_less(order, &entries[1], &entries[0]);
    while (length < count && js_sort_is_less(order, &entries[length], &entries[length - 1]) == is_descending)
        length++;
    for (ssize_t low = 0, high = length - 1; is_descending && low < high; low++, high--) {
        JSSortEntry entry = entries[low];
        entries[low] = entries[high];
        entries[high] = entry;
    }
    return length;
}

/* Whether `entry` goes before `key`, which is from the other run. On a tie the left run's entry is first. */
static bool js_sort_precedes(JSSortOrder *order, JSSortEntry *entry, JSSortEntry *key, bool is_left_run)
{
    return is_left_run ? !js_sort_is_less(order, key, entry) : js_sort_is_less(order, entry, key);
}

/* Counts the entries of `run` that a merge in the direction `step` takes before `key`, by exponential search. */
static no_inline ssize_t js_sort_gallop(JSSortOrder *order, JSMergeRun run, int step, JSSortEntry *key,
                                        bool is_left_run)
{
    ssize_t low = 0, high = 0;
    bool is_forward = step > 0;

    while (high < run.count && js_sort_precedes(order, run.next + high * step, key, is_left_run) == is_forward) {
        low = high + 1;
        high = high * 2 + 1;
    }
    high = high < run.count ? high : run.count;
    while (low < high) {
        /* in either direction, this rounds towards the lower address */
        ssize_t middle = low + (high - low - !is_forward) / 2;
        if (js_sort_precedes(order, run.next + middle * step, key, is_left_run) == is_forward)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static force_inline JSSortEntry *js_sort_take(JSSortEntry *output, JSMergeRun *run, ssize_t count, int step)
{
    for (run->count -= count; count > 0; count--, output += step, run->next += step)
        *output = *run->next;
    return output;
}

/* Merges two adjacent runs: forwards if the left one is copied out, and backwards if the right one is. */
static void js_sort_merge(JSTimSort *sort, JSSortEntry *entries, ssize_t left_count, ssize_t right_count)
{
    JSSortOrder *order = sort->order;
    JSSortEntry *boundary = entries + left_count, *output;
    JSMergeRun resident, copied; /* the run that stays in `entries`, and the one in `scratch` */
    int step;

    /* the entries at both ends may be in position already */
    left_count -= js_sort_gallop(order, (JSMergeRun){entries, left_count}, 1, boundary, true);
    if (left_count == 0)
        return;
    right_count -=
        js_sort_gallop(order, (JSMergeRun){boundary + right_count - 1, right_count}, -1, boundary - 1, false);
    if (right_count == 0)
        return;
    if (left_count <= right_count) {
        step = 1;
        output = boundary - left_count;
        memcpy(sort->scratch, output, left_count * sizeof(*entries));
        copied = (JSMergeRun){sort->scratch, left_count};
        resident = (JSMergeRun){boundary, right_count};
    } else {
        step = -1;
        output = boundary + right_count - 1;
        memcpy(sort->scratch, boundary, right_count * sizeof(*entries));
        copied = (JSMergeRun){sort->scratch + right_count - 1, right_count};
        resident = (JSMergeRun){boundary - 1, left_count};
    }

    /* After the trimming, the first entry to take is a resident one and the last a copied one. */
#define HAS_ENTRIES (resident.count > 0 && copied.count > 1)
    JSMergeRun *left = step > 0 ? &copied : &resident, *right = step > 0 ? &resident : &copied;
    output = js_sort_take(output, &resident, 1, step);
    while (HAS_ENTRIES) {
        for (int resident_wins = 0, copied_wins = 0; resident_wins + copied_wins < sort->min_gallop;) {
            if (js_sort_is_less(order, right->next, left->next)) {
                output = js_sort_take(output, &resident, 1, step);
                resident_wins++;
                copied_wins = 0;
            } else {
                output = js_sort_take(output, &copied, 1, step);
                copied_wins++;
                resident_wins = 0;
            }
            if (!HAS_ENTRIES)
                goto done;
        }
        sort->min_gallop++;
        for (bool is_galloping = true; is_galloping;) {
            sort->min_gallop -= sort->min_gallop > 1;
            is_galloping = false;
            for (int side = 0; side < 2; side++) {
                JSMergeRun *run = side ? right : left, *other = side ? left : right;
                ssize_t win_count = js_sort_gallop(order, *run, step, other->next, !side);

                is_galloping |= win_count >= JS_SORT_GALLOP_WINS;
                output = js_sort_take(output, run, win_count, step);
                if (HAS_ENTRIES)
                    output = js_sort_take(output, other, 1, step);
                if (!HAS_ENTRIES)
                    goto done;
            }
        }
        sort->min_gallop++;
    }
#undef HAS_ENTRIES
done:
    output = js_sort_take(output, &resident, resident.count, step);
    js_sort_take(output, &copied, copied.count, step);
}

/* Returns the index of the pending run to merge with its successor, or -1. `starts` has run_count + 1 offsets. */
static int js_sort_choose_merge(const ssize_t *starts, int run_count, bool is_final)
{
#define LENGTH(index) (starts[(index) + 1] - starts[index])
    int index = run_count - 2;

    if (index > 0 && (is_final || LENGTH(index - 1) <= LENGTH(index) + LENGTH(index + 1) ||
                      (index > 1 && LENGTH(index - 2) <= LENGTH(index - 1) + LENGTH(index))))
        return index - (LENGTH(index - 1) < LENGTH(index + 1));
    return index >= 0 && (is_final || LENGTH(index) <= LENGTH(index + 1)) ? index : -1;
#undef LENGTH
}

/* Returns -1 if the scratch allocation or a comparison has thrown. */
static int js_timsort(JSSortOrder *order, JSSortEntry *entries, ssize_t count)
{
    JSTimSort sort = {order, NULL, JS_SORT_GALLOP_WINS};
    ssize_t starts[JS_SORT_MAX_RUNS + 1], min_run = count;
    int run_count = 0, index;

    while (min_run >= JS_SORT_MAX_MIN_RUN)
        min_run /= 2, run_count++;
    min_run += min_run << run_count != count;
    starts[run_count = 0] = 0;
    for (ssize_t offset = 0; offset < count && !order->has_thrown;) {
        ssize_t length = count < JS_SORT_MIN_RUN_SEARCH ? 1 : js_sort_find_run(order, entries + offset, count - offset);
        ssize_t min_length = min_int64(min_run, count - offset);

        js_sort_by_insertion(order, entries + offset, length, min_length);
        offset += max_int64(length, min_length);
        starts[++run_count] = offset;
        while ((index = js_sort_choose_merge(starts, run_count, false)) >= 0 ||
               (offset == count && (index = js_sort_choose_merge(starts, run_count, true)) >= 0)) {
            if (!sort.scratch && !(sort.scratch = js_malloc(order->ctx, count / 2 * sizeof(*entries))))
                return -1;
            js_sort_merge(&sort, entries + starts[index], starts[index + 1] - starts[index],
                          starts[index + 2] - starts[index + 1]);
            for (index++; index < run_count; index++)
                starts[index] = starts[index + 1];
            run_count--;
        }
    }
    js_free(order->ctx, sort.scratch);
    return order->has_thrown ? -1 : 0;
}
