package weft.spin;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Lets a wait in {@code CompletableFuture.join()} be ended, which no interrupt does, and leaves the future as it is. Each time that
 * the wait wakes, the hook looks at its waiter's {@code nanos}, which a join does not use, and throws if that has been set.
 */
public final class JoinHook implements ClassFileTransformer {
    public static final String WAITER = "java.util.concurrent.CompletableFuture$Signaller";

    /** Set once the hook is in. */
    private static final String INSTALLED = "weft.join.hook";

    private JoinHook() {}

    public static boolean isInstalled() {
        return Boolean.getBoolean(INSTALLED);
    }

    static void install(Instrumentation instrumentation) throws ClassNotFoundException, UnmodifiableClassException {
        if (!isInstalled()) {
            Class<?> waiter = Class.forName(WAITER);
            instrumentation.addTransformer(new JoinHook(), true);
            instrumentation.retransformClasses(waiter);
            System.setProperty(INSTALLED, "true");
        }
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (redefined == null || !redefined.getName().equals(WAITER)) {
            return null;
        }
        ClassTransform addHook = ClassTransform.transformingMethods(
                method -> method.methodName().equalsString("isReleasable"), (builder, part) -> {
                    if (part instanceof CodeModel body) {
                        builder.withCode(code -> body.forEach(throwIfMarked(code)));
                    } else {
                        builder.with(part);
                    }
                });
        return ClassFile.of().transformClass(ClassFile.of().parse(bytes), addHook);
    }

    /** {@code if (thread != null && deadline == 0 && nanos != 0) { thread = null; throw new CancellationException(...); }} */
    private static CodeBuilder throwIfMarked(CodeBuilder code) {
        ClassDesc waiter = ClassDesc.of(WAITER);
        ClassDesc thread = ClassDesc.of(Thread.class.getName());
        ClassDesc cancelled = ClassDesc.of(CancellationException.class.getName());
        Label goOn = code.newLabel();
        code.aload(0).getfield(waiter, "thread", thread).ifnull(goOn);
        code.aload(0).getfield(waiter, "deadline", CD_long).lconst_0().lcmp().ifne(goOn);
        code.aload(0).getfield(waiter, "nanos", CD_long).lconst_0().lcmp().ifeq(goOn);
        code.aload(0).aconst_null().putfield(waiter, "thread", thread);
        code.new_(cancelled).dup().loadConstant("The wait for the future was cancelled");
        code.invokespecial(cancelled, INIT_NAME, MethodTypeDesc.of(CD_void, CD_String))
                .athrow();
        return code.labelBinding(goOn);
    }
}
