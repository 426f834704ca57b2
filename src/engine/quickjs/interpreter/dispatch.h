/* The macros in which the interpreter's instructions are written. They use the variables of js_run_frame(). */

/* Where registers are few, compilers keep the wrong ones of the interpreter's variables in
   them. So these are tied to registers that calls preserve, at every dispatch. */
#if defined(__OPTIMIZE__) && defined(__x86_64__)
#define IN_REGISTER(decl, x86, arm) register decl __asm__(x86)
#elif defined(__OPTIMIZE__) && defined(__arm__)
#define IN_REGISTER(decl, x86, arm) register decl __asm__(arm)
#else
#define IN_REGISTER(decl, x86, arm) decl
#endif
#define KEEP_IN_REGISTERS() __asm__ volatile("" : "+r"(pc), "+r"(sp), "+r"(sf), "+r"(arg_buf))

#ifdef ENABLE_DUMPS // JS_DUMP_BYTECODE_STEP
#define DUMP_INSTRUCTION()                                                                                             \
    (check_dump_flag(rt, JS_DUMP_BYTECODE_STEP) ? dump_single_byte_code(ctx, pc, sf->bytecode, 0) : (void)0)
#else
#define DUMP_INSTRUCTION() ((void)0)
#endif

/* Starts an instruction, with `pc` after its opcode. */
#define CASE(op)                                                                                                       \
    case_##op : KEEP_IN_REGISTERS();                                                                                   \
    goto run_##op;                                                                                                     \
    run_##op

/* Goes on to the instruction at `pc`. */
#define BREAK                                                                                                          \
    __extension__({                                                                                                    \
        DUMP_INSTRUCTION();                                                                                            \
        KEEP_IN_REGISTERS();                                                                                           \
        goto *dispatch_table[*pc++];                                                                                   \
    })

/* Spares the indirect jump if the next instruction is `op`. */
#define OFTEN_NEXT(op)                                                                                                 \
    if (*pc == op) {                                                                                                   \
        pc++;                                                                                                          \
        goto run_##op;                                                                                                 \
    }

/* Ends an instruction whose result is a boolean. Mostly a short jump follows, which is then
   taken at once. Those only go forward, so they need not poll for interrupts. */
#define BOOL_RESULT(cond)                                                                                              \
    {                                                                                                                  \
        if (cond) {                                                                                                    \
            if (likely(*pc == OP_if_false8)) {                                                                         \
                pc += 2;                                                                                               \
                BREAK;                                                                                                 \
            }                                                                                                          \
            if (*pc == OP_if_true8) {                                                                                  \
                pc += 1 + pc[1];                                                                                       \
                BREAK;                                                                                                 \
            }                                                                                                          \
            goto result_true;                                                                                          \
        }                                                                                                              \
        if (likely(*pc == OP_if_false8)) {                                                                             \
            pc += 1 + pc[1];                                                                                           \
            BREAK;                                                                                                     \
        }                                                                                                              \
        if (*pc == OP_if_true8) {                                                                                      \
            pc += 2;                                                                                                   \
            BREAK;                                                                                                     \
        }                                                                                                              \
        goto result_false;                                                                                             \
    }

/* Steps over the operands and calls the instruction's helper: see instructions/operands.c. */
#define CALL_HELPER(id)                                                                                                \
    sf->cur_pc = pc += JS_OPERAND_BYTES_##id;                                                                          \
    if (unlikely(js_execute_##id(ctx, sf, sp, pc - JS_OPERAND_BYTES_##id)))                                            \
    goto exception

/* Ends an instruction with its helper. */
#define EXECUTE(id)                                                                                                    \
    CALL_HELPER(id);                                                                                                   \
    sp += JS_STACK_EFFECT_##id;                                                                                        \
    BREAK

#define VAR_REF(n) sf->closure_refs[get_u16(pc + n)]->pvalue
#define IS_INT(val) likely(JS_VALUE_GET_TAG(val) == JS_TAG_INT)
#define IS_NEGATED(op) (((op) - OP_eq) & 1) /* neq or strict_neq */
