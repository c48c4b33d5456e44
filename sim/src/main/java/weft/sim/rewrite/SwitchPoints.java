package weft.sim.rewrite;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.reflect.AccessFlag;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import weft.sim.classes.ClassPath;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.machine.Site;

/**
 * Chooses the instructions of one class before which a thread may lose its turn: where it meets other threads at a monitor, a lock, an
 * atomic, a volatile field or a collection. In the program's own code, so does any field that can change, an
 * array's element, and a call of an object's method, which may be synchronized.
 */
final class SwitchPoints {
    private static final String[] SHARED_STATE = {
        "java/util/concurrent/", "java/lang/invoke/VarHandle", "java/util/Map", "java/util/Queue", "java/util/Deque"
    };
    private static final String[] ALSO_IN_OWN_CODE = {"java/util/", "java/lang/Thread", "java/lang/StringBuffer"};
    private static final String[] NO_STATE = {
        "java/lang/Boolean",
        "java/lang/Character",
        "java/lang/Class",
        "java/lang/Double",
        "java/lang/Integer",
        "java/lang/Long",
        "java/math/",
        "java/time/",
        "java/util/concurrent/TimeUnit",
        "java/util/concurrent/ThreadLocalRandom",
        "java/util/Map$Entry",
        "java/util/Objects",
        "java/util/Optional",
        "java/util/stream/",
        "org/assertj/",
        "weft/sim/Simulation"
    };

    private static final Set<String> LOCKING = Set.of("lock", "tryLock", "lockInterruptibly");

    private final ClassPath classes;
    private final String ownPackage;
    private final boolean inLibrary;

    private SwitchPoints(ClassPath classes, String className, boolean inLibrary) {
        this.classes = classes;
        this.ownPackage = className.substring(0, className.lastIndexOf('/') + 1);
        this.inLibrary = inLibrary;
    }

    /** Null for a class that has none. Weft's client counts as a library. */
    static @Nullable SwitchPoints in(@Nullable ClassLoader loader, String className) {
        Outline outline = loader == null || Origin.isPlatform(className)
                ? null
                : ClassPath.of(loader).outline(className);
        if (outline == null || (outline.origin() == Origin.PLATFORM && !isWeftsClient(className))) {
            return null;
        }
        return new SwitchPoints(
                ClassPath.of(loader), className, outline.origin() != Origin.MAIN && outline.origin() != Origin.TEST);
    }

    boolean comesBefore(CodeElement element) {
        return isOnSharedState(element)
                || (!inLibrary
                        && switch (element) {
                            case InvokeInstruction call -> isOnObjectWithState(call);
                            case ArrayLoadInstruction _, ArrayStoreInstruction _ -> true;
                            default -> false;
                        });
    }

    int siteOf(CodeElement element, int method, int index) {
        return Site.of(method, index, inLibrary, isOnSharedState(element));
    }

    private boolean isOnSharedState(CodeElement element) {
        return switch (element) {
            case InvokeInstruction call -> call.opcode() != Opcode.INVOKESPECIAL && meetsOthers(call);
            case FieldInstruction access -> meetsOthers(access);
            case MonitorInstruction monitor -> monitor.opcode() == Opcode.MONITORENTER;
            default -> false;
        };
    }

    private static boolean isOnObjectWithState(InvokeInstruction call) {
        return (call.opcode() == Opcode.INVOKEVIRTUAL || call.opcode() == Opcode.INVOKEINTERFACE)
                && !call.owner().name().equalsString("java/lang/String")
                && !HookTable.startsWithAny(call.owner().asInternalName(), NO_STATE);
    }

    private static boolean isWeftsClient(String className) {
        return className.startsWith("weft/http/") && !className.startsWith("weft/http/shaded/");
    }

    private boolean meetsOthers(InvokeInstruction call) {
        String owner = call.owner().asInternalName();
        if (owner.startsWith("java/")) {
            return call.opcode() != Opcode.INVOKESTATIC
                    && !HookTable.startsWithAny(owner, NO_STATE)
                    && (HookTable.startsWithAny(owner, SHARED_STATE)
                            || (!inLibrary && HookTable.startsWithAny(owner, ALSO_IN_OWN_CODE)));
        }
        if (LOCKING.contains(call.name().stringValue())) { // Libraries subclass the JDK's locks.
            return true;
        }
        // To read every class that a library names would slow its loading too much.
        Outline callee =
                owner.startsWith("[") || (inLibrary && !owner.startsWith(ownPackage)) ? null : classes.outline(owner);
        return callee != null
                && callee.synchronizedMethods().contains(call.name().stringValue());
    }

    private boolean meetsOthers(FieldInstruction access) {
        String name = access.name().stringValue();
        Outline owner = classes.declaring(access.owner().asInternalName(), name);
        Outline.Field field = owner == null ? null : owner.field(name);
        return field != null && (inLibrary ? field.flags().contains(AccessFlag.VOLATILE) : !field.isFinal());
    }
}
