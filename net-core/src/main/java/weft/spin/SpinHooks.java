package weft.spin;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.time.Clock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts a hook at the top of the JDK's methods that a spinning loop calls. Unlike a change to the loop itself, that reaches
 * one which is already running.
 *
 * <p>The JDK cannot see Weft's classes. So a hook calls the uncaught-exception handler of the virtual thread's carrier,
 * if that is an {@link IntConsumer}, as a hub's is.
 */
public final class SpinHooks implements ClassFileTransformer {
    /** A call that should have waited. */
    public static final int WAIT = 0;

    public static final int LOCK = 1;
    public static final int CLOCK = 2;

    /** Set once the hooks are in, for every copy of Weft in the JVM. */
    private static final String INSTALLED = "weft.spin.hooks";

    private static final int NONE = -1;

    private SpinHooks() {}

    static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
        if (Boolean.getBoolean(INSTALLED)) {
            return;
        }

        instrumentation.addTransformer(new SpinHooks(), true);
        instrumentation.retransformClasses(
                Thread.class,
                LockSupport.class,
                InterruptedException.class,
                ReentrantLock.class,
                ReentrantReadWriteLock.ReadLock.class,
                ReentrantReadWriteLock.WriteLock.class,
                Clock.class,
                Clock.systemUTC().getClass());
        System.setProperty(INSTALLED, "true");
    }

    /** Which kind of hook the method has, or a negative number. */
    public static int kindOf(String className, String method) {
        return switch (className + "." + method) {
            case "java.util.concurrent.locks.LockSupport.park",
                    "java.util.concurrent.locks.LockSupport.parkNanos",
                    "java.util.concurrent.locks.LockSupport.parkUntil",
                    "java.lang.Thread.onSpinWait",
                    // Every wait that an interrupt has cut short makes one.
                    "java.lang.InterruptedException.<init>" -> WAIT;
            case "java.util.concurrent.locks.ReentrantLock.lock",
                    "java.util.concurrent.locks.ReentrantLock.lockInterruptibly",
                    "java.util.concurrent.locks.ReentrantLock.tryLock",
                    "java.util.concurrent.locks.ReentrantReadWriteLock$ReadLock.lock",
                    "java.util.concurrent.locks.ReentrantReadWriteLock$ReadLock.tryLock",
                    "java.util.concurrent.locks.ReentrantReadWriteLock$WriteLock.lock",
                    "java.util.concurrent.locks.ReentrantReadWriteLock$WriteLock.tryLock" -> LOCK;
            case "java.time.Clock.currentInstant", "java.time.Clock$SystemClock.millis" -> CLOCK;
            default -> NONE;
        };
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (loader != null || redefined == null) {
            return null;
        }
        ClassFile files = ClassFile.of();
        ClassTransform addHooks = (type, member) -> {
            if (member instanceof MethodModel method && kindOf(redefined, method) != NONE) {
                type.transformMethod(method, (builder, part) -> {
                    if (part instanceof CodeModel body) {
                        builder.withCode(code -> body.forEach(callHook(code, kindOf(redefined, method))));
                    } else {
                        builder.with(part);
                    }
                });
            } else {
                type.with(member);
            }
        };
        var model = files.parse(bytes);
        return model.methods().stream().anyMatch(method -> kindOf(redefined, method) != NONE)
                ? files.transformClass(model, addHooks)
                : null;
    }

    private static int kindOf(Class<?> type, MethodModel method) {
        return kindOf(type.getName(), method.methodName().stringValue());
    }

    /** {@code if (carrier != currentThread && carrier.getUncaughtExceptionHandler() instanceof IntConsumer hook) ...} */
    private static CodeBuilder callHook(CodeBuilder code, int kind) {
        ClassDesc thread = ClassDesc.of(Thread.class.getName());
        ClassDesc handler = ClassDesc.of(Thread.UncaughtExceptionHandler.class.getName());
        ClassDesc hook = ClassDesc.of(IntConsumer.class.getName());
        ClassDesc secrets = ClassDesc.of("jdk.internal.access.SharedSecrets");
        ClassDesc access = ClassDesc.of("jdk.internal.access.JavaLangAccess");
        Label dropOne = code.newLabel();
        Label end = code.newLabel();
        return code.invokestatic(thread, "currentThread", MethodTypeDesc.of(thread))
                .invokevirtual(thread, "isVirtual", MethodTypeDesc.of(CD_boolean))
                .ifeq(end)
                .invokestatic(secrets, "getJavaLangAccess", MethodTypeDesc.of(access))
                .invokeinterface(access, "currentCarrierThread", MethodTypeDesc.of(thread))
                .invokevirtual(thread, "getUncaughtExceptionHandler", MethodTypeDesc.of(handler))
                .dup()
                .instanceOf(hook)
                .ifeq(dropOne)
                .checkcast(hook)
                .loadConstant(kind)
                .invokeinterface(hook, "accept", MethodTypeDesc.of(CD_void, CD_int))
                .goto_(end)
                .labelBinding(dropOne)
                .pop()
                .labelBinding(end);
    }
}
