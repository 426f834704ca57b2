/* Date.parse(): ISO 8601, and the other formats that V8 accepts. */

/* What has been read of a date in no standard form. Its numbers find their places by their order and range. */
typedef struct LooseDate {
    int date[3], date_count, month_name;
    int time[4], time_count, half_day;     /* 1 for AM, 2 for PM */
    int zone_sign, zone_hour, zone_minute; /* the sign is 0 for local time, the minute -1 while awaited */
    bool has_number;
} LooseDate;

static bool is_date_letter(int c)
{
    return c >= 'A';
}

/* Counts nine digits after the leading zeros, and skips the rest. */
static int loose_date_number(const uint8_t **pp)
{
    int n = 0;

    for (; is_digit(**pp); ++*pp) {
        if (n < 100000000)
            n = n * 10 + **pp - '0';
    }
    return n;
}

static bool loose_date_skip(const uint8_t **pp, int c)
{
    return **pp == c && ++*pp;
}

static bool loose_date_read_number(LooseDate *d, const uint8_t **pp)
{
    int n = loose_date_number(pp), c;
    bool fits_time = d->time_count == 3 ? n < 1000 : d->time_count > 0 && d->time_count < 3 && n < 60;

    d->has_number = true;
    if (loose_date_skip(pp, ':')) {
        if (d->time_count == 4)
            return false;
        d->time[d->time_count++] = n;
        if (loose_date_skip(pp, ':'))
            return d->time_count++ == 1;
        loose_date_skip(pp, '.');
    } else if (loose_date_skip(pp, '.') && fits_time) {
        d->time[d->time_count++] = n;
        if (!is_digit(**pp))
            return false;
        for (n = 0, c = 100; is_digit(**pp); ++*pp, c /= 10)
            n += (**pp - '0') * c;
        if (d->time_count < 4)
            d->time[d->time_count] = n;
        d->time_count = 4;
    } else if (d->zone_minute < 0 && n < 60) {
        d->zone_minute = n;
    } else if (fits_time) {
        d->time[d->time_count] = n;
        d->time_count = 4;
        c = **pp;
        return !c || c == ' ' || c == '+' || c == '-' || (c == 'Z' && !is_date_letter((*pp)[1]));
    } else {
        if (d->date_count == 3)
            return false;
        d->date[d->date_count++] = n;
        loose_date_skip(pp, '-');
    }
    return true;
}

static bool loose_date_read_word(LooseDate *d, const uint8_t **pp)
{
    static const struct {
        char name[4];
        int8_t hours;
    } zones[] = {
        {"Z", 0},    {"UT", 0},   {"UTC", 0},  {"GMT", 0},  {"EDT", -4}, {"EST", -5},
        {"CDT", -5}, {"CST", -6}, {"MDT", -6}, {"MST", -7}, {"PDT", -7}, {"PST", -8},
    };
    const uint8_t *word = *pp;
    size_t len;

    while (is_date_letter(**pp))
        ++*pp;
    len = *pp - word;
    if (len == 2 && (*word == 'A' || *word == 'P') && word[1] == 'M' && d->time_count) {
        d->half_day = *word == 'A' ? 1 : 2;
        return true;
    }
    for (int i = 0; len >= 3 && i < 12; i++) {
        if (!memcmp(word, &"JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"[3 * i], 3)) {
            d->month_name = i + 1;
            loose_date_skip(pp, '-');
            return true;
        }
    }
    for (size_t i = 0; d->has_number && i < countof(zones); i++) {
        if (len == strlen(zones[i].name) && !memcmp(word, zones[i].name, len)) {
            d->zone_sign = zones[i].hours < 0 ? -1 : 1;
            d->zone_hour = -zones[i].hours;
            d->zone_minute = 0;
            return true;
        }
    }
    /* any other word, such as a weekday, must come before all numbers */
    return !d->has_number && !is_digit(**pp);
}

static bool loose_date_read_offset(LooseDate *d, const uint8_t **pp)
{
    const uint8_t *digits = ++*pp;
    int n = loose_date_number(pp), len = *pp - digits;

    d->zone_sign = digits[-1] == '-' ? -1 : 1;
    d->has_number = true;
    d->zone_hour = **pp == ':' || len <= 2 ? n : n / 100;
    d->zone_minute = **pp == ':' ? -1 : len <= 2 ? 0 : n % 100;
    return **pp == ':' ? n < 298262 : len >= 1 && len <= 4;
}

/* `p` is in upper case. */
static bool js_date_parse_otherstring(const uint8_t *p, int fields[minimum_length(9)], bool *is_local)
{
    LooseDate d = {.date = {1, 1, 1}};
    bool ok = true, starts_with_year;
    int year, month, day, sign = *p == '-' ? -1 : 1;

    /* a year with a sign and six digits */
    if ((*p == '+' || *p == '-') && strspn((const char *)p + 1, "0123456789") == 6) {
        p++;
        loose_date_read_number(&d, &p);
        d.date[0] *= sign;
        ok = d.date[0] || sign > 0;
    }
    while (ok && *p) {
        bool is_sign = *p == '+' || *p == '-';
        if (is_digit(*p)) {
            ok = loose_date_read_number(&d, &p);
        } else if (is_date_letter(*p)) {
            ok = loose_date_read_word(&d, &p);
        } else if (is_sign && (d.time_count || (d.zone_sign && !d.zone_hour && !d.zone_minute))) {
            ok = loose_date_read_offset(&d, &p);
        } else if (*p == '(') {
            int level = 0;
            do {
                level += (*p == '(') - (*p == ')');
            } while (*++p && level);
        } else {
            ok = !d.has_number || !(is_sign || *p == ')');
            p++;
        }
    }
    if (!ok || !d.date_count || (d.half_day && d.time[0] > 12) || d.time[3] > 999)
        return false;
    starts_with_year = d.date[0] < 1 || d.date[0] > 31;
    year = d.date[starts_with_year ? 0 : d.month_name ? 1 : 2];
    month = d.month_name ? d.month_name : d.date[starts_with_year];
    day = d.date[starts_with_year + !d.month_name];
    fields[0] = year < 0 || year > 99 ? year : year + (year < 50 ? 2000 : 1900);
    fields[1] = month - 1;
    fields[2] = day;
    memcpy(fields + 3, d.time, sizeof(d.time));
    if (d.half_day)
        fields[3] = fields[3] % 12 + 12 * (d.half_day - 1);
    fields[8] = d.zone_sign * (d.zone_hour * 60 + max_int(d.zone_minute, 0));
    *is_local = !d.zone_sign;
    return month >= 1 && day >= 1;
}

static bool js_date_parse_isostring(const uint8_t *sp, int fields[9], bool *is_local)
{
    int sgn, i, p = 0;

    /* initialize fields to the beginning of the Epoch */
    for (i = 0; i < 9; i++) {
        fields[i] = (i == 2);
    }
    *is_local = false;

    /* year is either yyyy digits or [+-]yyyyyy */
    sgn = sp[p];
    if (sgn == '-' || sgn == '+') {
        p++;
        if (!string_get_digits(sp, &p, &fields[0], 6, 6))
            return false;
        if (sgn == '-') {
            if (fields[0] == 0)
                return false; // reject -000000
            fields[0] = -fields[0];
        }
    } else {
        if (!string_get_digits(sp, &p, &fields[0], 4, 4))
            return false;
    }
    if (string_skip_char(sp, &p, '-')) {
        if (!string_get_digits(sp, &p, &fields[1], 2, 2)) /* month */
            return false;
        if (fields[1] < 1)
            return false;
        fields[1] -= 1;
        if (string_skip_char(sp, &p, '-')) {
            if (!string_get_digits(sp, &p, &fields[2], 2, 2)) /* day */
                return false;
            if (fields[2] < 1)
                return false;
        }
    }
    if (string_skip_char(sp, &p, 'T')) {
        *is_local = true;
        if (!string_get_digits(sp, &p, &fields[3], 2, 2)                                         /* hour */
            || !string_skip_char(sp, &p, ':') || !string_get_digits(sp, &p, &fields[4], 2, 2)) { /* minute */
            fields[3] = 100; // reject unconditionally
            return true;
        }
        if (string_skip_char(sp, &p, ':')) {
            if (!string_get_digits(sp, &p, &fields[5], 2, 2)) /* second */
                return false;
            string_get_milliseconds(sp, &p, &fields[6]);
        }
    }
    /* parse the time zone offset if present: [+-]HH:mm or [+-]HHmm */
    if (sp[p]) {
        if (!*is_local)
            return false; /* there is no zone without a time */
        *is_local = false;
        int zone_start = p;
        /* an offset needs its minutes */
        if (!string_get_tzoffset(sp, &p, &fields[8], true) || p - zone_start == 3)
            return false;
    }
    /* error if extraneous characters */
    return sp[p] == '\0';
}

static JSValue js_Date_parse(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv)
{
    JSValue s, rv;
    int fields[9];
    double fields1[9];
    double d;
    int i, c;
    JSString *sp;
    uint8_t *buf;
    bool is_local;

    rv = JS_NAN;

    s = JS_ToString(ctx, argv[0]);
    if (JS_IsException(s))
        return JS_EXCEPTION;

    sp = JS_VALUE_GET_STRING(s);
    /* convert the string as a byte array */
    buf = js_malloc(ctx, sp->len + 1);
    if (!buf) {
        JS_FreeValue(ctx, s);
        return JS_EXCEPTION;
    }
    for (i = 0; i < sp->len; i++) {
        c = string_get(sp, i);
        /* match V8 behaviour: treat Unicode space characters as regular spaces
           in legacy dates, but not U+2028 and U+2029 (line terminators). */
        if (c != 0x2028 && c != 0x2029 && lre_is_space(c))
            c = ' ';
        else if (c > 255)
            c = (c == 0x2212) ? '-' : 'x';
        buf[i] = c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
    }
    buf[i] = '\0';
    if (js_date_parse_isostring(buf, fields, &is_local) || js_date_parse_otherstring(buf, fields, &is_local)) {
        static int const field_max[6] = {0, 11, 31, 24, 59, 59};
        bool valid = true;
        /* check field maximum values */
        for (i = 1; i < 6; i++) {
            if (fields[i] > field_max[i])
                valid = false;
        }
        /* special case 24:00:00.000 */
        if (fields[3] == 24 && (fields[4] | fields[5] | fields[6]))
            valid = false;
        if (valid) {
            for (i = 0; i < 7; i++)
                fields1[i] = fields[i];
            d = set_date_fields(fields1, is_local) - fields[8] * 60000.0;
            rv = js_float64(time_clip(d));
        }
    }
    js_free(ctx, buf);
    JS_FreeValue(ctx, s);
    return rv;
}
