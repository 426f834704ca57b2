/* The sanitizers' settings. They are compiled in, because tests start processes with environments of their own. */

/* A program exits without freeing its heap, and tests ask for more memory than there is. */
const char *__asan_default_options(void)
{
    return "detect_leaks=0:allocator_may_return_null=1:handle_segv=0:quarantine_size_mb=32:malloc_context_size=0:"
           "log_path=" REPORT_PREFIX;
}

const char *__ubsan_default_options(void)
{
    return "print_stacktrace=1:log_path=" REPORT_PREFIX;
}
