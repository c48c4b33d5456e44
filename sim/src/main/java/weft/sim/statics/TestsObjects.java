package weft.sim.statics;

import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.machine.Owner;

/** What the script captures, and what is in the test's fields. The test may look at these, so a run must not use copies of them. */
final class TestsObjects {
    /** Far above what a test has in its fields. It ends the search of a long chain. */
    private static final int MOST = 1000;

    private final List<Object> held = new ArrayList<>();

    private TestsObjects(Owner owner) {
        Object test = owner.test();
        held.add(test);
        if (test.getClass().isHidden()) {
            readFields(test.getClass().getNestHost(), null);
        }
        for (int i = 0; i < Math.min(held.size(), MOST); i++) {
            Object holder = held.get(i);
            for (Class<?> type = holder.getClass();
                    type != null && owner.isScriptsCode(type);
                    type = type.getSuperclass()) {
                readFields(type, holder);
            }
        }
    }

    static boolean include(Machine machine, Object object) {
        return machine.locals()
                .get(TestsObjects.class, () -> machine.apart(() -> new TestsObjects(machine.owner())))
                .holds(object);
    }

    private boolean holds(Object object) {
        return held.stream().anyMatch(each -> Member.areSame(each, object));
    }

    /** With no holder, only the static ones. */
    private void readFields(Class<?> type, @Nullable Object holder) {
        for (Field field : type.getDeclaredFields()) {
            boolean isStatic = Modifier.isStatic(field.getModifiers());
            if (!field.getType().isPrimitive() && (isStatic || holder != null)) {
                VarHandle handle = Internals.call(() -> JdkAccess.lookup().unreflectVarHandle(field));
                Object value = isStatic ? handle.get() : handle.get(holder);
                if (value != null && !holds(value)) {
                    held.add(value);
                }
            }
        }
    }
}
