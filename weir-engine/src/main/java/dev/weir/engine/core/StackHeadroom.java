package dev.weir.engine.core;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;

/**
 * Lets application code overflow its stack before it enters the engine, and not halfway through a change.
 *
 * <p>The check is a method with a very large frame, which Java source cannot express. The JVM makes sure of room for that
 * frame even in compiled code, which may have to fall back to it. So the check costs a few nanoseconds, where a recursion as
 * deep would cost microseconds.
 */
public final class StackHeadroom {
    /** Of eight bytes each. That is room for loading classes and linking lambdas below the engine's own frames. */
    private static final int LOCAL_VARIABLES = 8192;

    private static final Runnable LARGE_FRAME = generate();

    @SuppressWarnings({"FieldCanBeFinal", "UnusedVariable"}) // The compiler must not know its value.
    private static volatile boolean never;

    private StackHeadroom() {}

    /** @throws StackOverflowError if the calling thread is near the end of its stack */
    public static void require() {
        LARGE_FRAME.run();
    }

    /** Is called from the large frame. Compiled code keeps room for a frame only if it has a way back to the interpreter. */
    static void keepFrame() {
        if (never) {
            throw new AssertionError();
        }
    }

    private static Runnable generate() {
        ClassDesc self = ClassDesc.of(StackHeadroom.class.getName());
        byte[] file = ClassFile.of()
                .build(
                        self.nested("LargeFrame"),
                        type -> type.withInterfaceSymbols(ClassDesc.of(Runnable.class.getName()))
                                .withMethodBody(
                                        ConstantDescs.INIT_NAME,
                                        ConstantDescs.MTD_void,
                                        ClassFile.ACC_PUBLIC,
                                        code -> code.aload(0)
                                                .invokespecial(
                                                        ConstantDescs.CD_Object,
                                                        ConstantDescs.INIT_NAME,
                                                        ConstantDescs.MTD_void)
                                                .return_())
                                .withMethodBody(
                                        "run",
                                        ConstantDescs.MTD_void,
                                        ClassFile.ACC_PUBLIC,
                                        code -> code.iconst_0()
                                                .istore(LOCAL_VARIABLES)
                                                .invokestatic(self, "keepFrame", ConstantDescs.MTD_void)
                                                .return_()));
        try {
            return (Runnable) MethodHandles.lookup()
                    .defineHiddenClass(file, true)
                    .lookupClass()
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The stack check could not be made", e);
        }
    }
}
