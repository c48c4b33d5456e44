package weft.sim.statics;

import java.lang.constant.Constable;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.hub.JdkAccess;
import weft.sim.machine.Internals;
import weft.sim.machine.Machine;
import weft.sim.machine.Owner;

/** What the script captures, and what is in the test's fields and lists. The test may look at these, so a run must not use copies of them. */
final class TestsObjects {
    private final Set<Object> held = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Queue<Object> unread = new ArrayDeque<>();

    private TestsObjects(Owner owner) {
        Object test = owner.test();
        add(test);
        if (test.getClass().isHidden()) {
            readFields(test.getClass().getNestHost(), null);
        }
        for (Object holder = unread.poll(); holder != null; holder = unread.poll()) {
            if (holder instanceof List<?> list && list.getClass().getClassLoader() == null) {
                Stream.of(list.toArray()).forEach(this::add);
            }
            for (Class<?> type = holder.getClass();
                    type != null && owner.isScriptsCode(type);
                    type = type.getSuperclass()) {
                readFields(type, holder);
            }
        }
    }

    /** Hashing them is no part of the run. */
    static boolean include(Machine machine, Object object) {
        return machine.apart(() -> machine.locals()
                .get(TestsObjects.class, () -> new TestsObjects(machine.owner()))
                .held
                .contains(object));
    }

    /** With no holder, only the static ones. */
    private void readFields(Class<?> type, @Nullable Object holder) {
        for (Field field : type.getDeclaredFields()) {
            boolean isStatic = Modifier.isStatic(field.getModifiers());
            if (!field.getType().isPrimitive() && (isStatic || holder != null)) {
                VarHandle handle = Internals.call(() -> JdkAccess.lookup().unreflectVarHandle(field));
                add(isStatic ? (Object) handle.get() : (Object) handle.get(holder));
            }
        }
    }

    private void add(@Nullable Object object) {
        if (object != null && !(object instanceof Constable) && held.add(object)) {
            unread.add(object);
        }
    }
}
