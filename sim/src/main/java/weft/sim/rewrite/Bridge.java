package weft.sim.rewrite;

import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.Annotation;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.RuntimeVisibleAnnotationsAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import weft.hub.JdkAccess;
import weft.sim.machine.Carrier;
import weft.sim.machine.Machine;

/**
 * Lets any class call the hooks, though the JDK's cannot see Weft's. It makes two classes, which for each hook read:
 *
 * <pre>
 * java.lang.SimulationHooks:  static long nanoTime() { return target.nanoTime(Thread.currentCarrierThread()); }
 * its subclass, in Weft:      long nanoTime(Thread carrier) { return TimeHooks.nanoTime(Carrier.machineOf(carrier)); }
 * </pre>
 */
final class Bridge {
    static final ClassDesc HOOKS = ClassDesc.of("java.lang.SimulationHooks");

    private static final ClassDesc THREAD = describe(Thread.class);
    private static final ClassDesc MACHINE = describe(Machine.class);
    private static final String TARGET = "target";

    private Bridge() {}

    static void build(HookTable table) throws ReflectiveOperationException {
        Class<?> front = JdkAccess.lookup().defineClass(ClassFile.of().build(HOOKS, type -> front(type, table)));
        byte[] back = ClassFile.of().build(ClassDesc.of(Bridge.class.getName() + "End"), type -> back(type, table));
        Class<?> hidden = MethodHandles.lookup().defineHiddenClass(back, true).lookupClass();
        front.getField(TARGET).set(null, hidden.getConstructor().newInstance());
    }

    private static void front(ClassBuilder type, HookTable table) {
        type.withFlags(ACC_PUBLIC | ACC_ABSTRACT)
                .withField(
                        TARGET,
                        HOOKS,
                        field -> field.withFlags(ACC_PUBLIC | ACC_STATIC).with(jvmAnnotation("Stable")));
        addConstructor(type, CD_Object);
        for (HookTable.Entry hook : table.entries()) {
            MethodTypeDesc withCarrier = hook.type().insertParameterTypes(0, THREAD);
            type.withMethod(onCarrier(hook), withCarrier, ACC_PUBLIC | ACC_ABSTRACT, _ -> {});
            type.withMethod(
                    hook.name(),
                    hook.type(),
                    ACC_PUBLIC | ACC_STATIC,
                    method -> method.with(jvmAnnotation("ForceInline")).withCode(code -> {
                        code.getstatic(HOOKS, TARGET, HOOKS)
                                .invokestatic(THREAD, "currentCarrierThread", MethodTypeDesc.of(THREAD));
                        loadArguments(code, hook.type(), 0);
                        code.invokevirtual(HOOKS, onCarrier(hook), withCarrier)
                                .return_(TypeKind.from(hook.type().returnType()));
                    }));
        }
    }

    private static void back(ClassBuilder type, HookTable table) {
        type.withFlags(ACC_PUBLIC).withSuperclass(HOOKS);
        addConstructor(type, HOOKS);
        for (HookTable.Entry hook : table.entries()) {
            type.withMethodBody(onCarrier(hook), hook.type().insertParameterTypes(0, THREAD), ACC_PUBLIC, code -> {
                code.aload(1).invokestatic(describe(Carrier.class), "machineOf", MethodTypeDesc.of(MACHINE, THREAD));
                loadArguments(code, hook.type(), 1);
                code.invokestatic(
                                describe(hook.method().getDeclaringClass()),
                                hook.name(),
                                hook.type().insertParameterTypes(0, MACHINE))
                        .return_(TypeKind.from(hook.type().returnType()));
            });
        }
    }

    private static String onCarrier(HookTable.Entry hook) {
        return hook.name() + "On";
    }

    /** With these, a hook costs other threads a type check. */
    private static RuntimeVisibleAnnotationsAttribute jvmAnnotation(String name) {
        return RuntimeVisibleAnnotationsAttribute.of(Annotation.of(ClassDesc.of("jdk.internal.vm.annotation", name)));
    }

    private static void addConstructor(ClassBuilder type, ClassDesc superclass) {
        type.withMethodBody(
                INIT_NAME,
                MTD_void,
                ACC_PUBLIC,
                code -> code.aload(0)
                        .invokespecial(superclass, INIT_NAME, MTD_void)
                        .return_());
    }

    private static void loadArguments(CodeBuilder code, MethodTypeDesc type, int firstParameter) {
        for (int i = 0; i < type.parameterCount(); i++) {
            code.loadLocal(TypeKind.from(type.parameterType(i)), code.parameterSlot(firstParameter + i));
        }
    }

    private static ClassDesc describe(Class<?> type) {
        return ClassDesc.of(type.getName());
    }
}
