/* Instructions that rearrange the operand stack. */
{
CASE(OP_drop):
    js_drop(rt, sp[-1]);
    sp--;
    BREAK;
CASE(OP_nip):
    js_drop(rt, sp[-2]);
    sp[-2] = sp[-1];
    sp--;
    BREAK;
CASE(OP_nip1): /* a b c -> b c */
    js_drop(rt, sp[-3]);
    sp[-3] = sp[-2];
    sp[-2] = sp[-1];
    sp--;
    BREAK;
CASE(OP_dup):
dup:
    sp[0] = js_dup(sp[-1]);
    sp++;
    BREAK;
CASE(OP_dup2): /* a b -> a b a b */
    sp[0] = js_dup(sp[-2]);
    sp[1] = js_dup(sp[-1]);
    sp += 2;
    BREAK;
CASE(OP_dup3): /* a b c -> a b c a b c */
    sp[0] = js_dup(sp[-3]);
    sp[1] = js_dup(sp[-2]);
    sp[2] = js_dup(sp[-1]);
    sp += 3;
    BREAK;
CASE(OP_dup1): /* a b -> a a b */
    sp[0] = sp[-1];
    sp[-1] = js_dup(sp[-2]);
    sp++;
    BREAK;
CASE(OP_insert2): /* obj a -> a obj a (dup_x1) */
    sp[0] = sp[-1];
    sp[-1] = sp[-2];
    sp[-2] = js_dup(sp[0]);
    sp++;
    BREAK;
CASE(OP_insert3): /* obj prop a -> a obj prop a (dup_x2) */
    sp[0] = sp[-1];
    sp[-1] = sp[-2];
    sp[-2] = sp[-3];
    sp[-3] = js_dup(sp[0]);
    sp++;
    BREAK;
CASE(OP_insert4): /* this obj prop a -> a this obj prop a */
    sp[0] = sp[-1];
    sp[-1] = sp[-2];
    sp[-2] = sp[-3];
    sp[-3] = sp[-4];
    sp[-4] = js_dup(sp[0]);
    sp++;
    BREAK;
CASE(OP_swap):  /* a b -> b a */
    js_rotate_left(sp - 2, 2);
    BREAK;
CASE(OP_swap2): /* a b c d -> c d a b */
    js_rotate_left(sp - 4, 4);
    js_rotate_left(sp - 4, 4);
    BREAK;
CASE(OP_rot3l): /* x a b -> a b x */
    js_rotate_left(sp - 3, 3);
    BREAK;
CASE(OP_rot4l): /* x a b c -> a b c x */
    js_rotate_left(sp - 4, 4);
    BREAK;
CASE(OP_rot5l): /* x a b c d -> a b c d x */
    js_rotate_left(sp - 5, 5);
    BREAK;
CASE(OP_rot3r): /* a b x -> x a b */
    js_rotate_right(sp - 3, 3);
    BREAK;
CASE(OP_perm3): /* obj a b -> a obj b */
    js_rotate_right(sp - 3, 2);
    BREAK;
CASE(OP_perm4): /* obj prop a b -> a obj prop b */
    js_rotate_right(sp - 4, 3);
    BREAK;
CASE(OP_perm5): /* this obj prop a b -> a this obj prop b */
    js_rotate_right(sp - 5, 4);
    BREAK;
CASE(OP_nop):
    BREAK;
}
