package weft.sim.hooks;

import java.lang.invoke.MethodHandle;
import java.util.function.LongPredicate;
import weft.sim.machine.Internals;

/**
 * Has the JVM act as with {@code -XX:-OmitStackTraceInFastThrow}. Otherwise an exception loses its message and its stack trace once its
 * code is hot, and a server that sends those, as H2's does, answers the thousandth run differently from the first.
 *
 * <p>No API sets that flag. It is found through the tables that HotSpot exports for debuggers.
 */
final class FastThrow {
    private static final MethodHandle LIBRARIES =
            Internals.method("jdk.internal.loader.BootLoader", "getNativeLibraries");
    private static final MethodHandle FIND =
            Internals.method("jdk.internal.loader.NativeLibraries", "find", String.class);
    private static final MethodHandle GET_LONG = Internals.unsafe("getLong", long.class);
    private static final MethodHandle GET_BYTE = Internals.unsafe("getByte", long.class);
    private static final MethodHandle PUT_BYTE = Internals.unsafe("putByte", long.class, byte.class);

    private FastThrow() {}

    /** Does nothing where the tables cannot be had. */
    static void turnOff() {
        if (symbol("gHotSpotVMStructs") == 0) {
            return;
        }
        long flagType = entryForFlags("Type", _ -> true);
        long size = column("Type", flagType, "Size");
        long first = longAt(column("Struct", fieldOfFlag("flags"), "Address"));
        long count = longAt(column("Struct", fieldOfFlag("numFlags"), "Address"));
        long nameOffset = column("Struct", fieldOfFlag("_name"), "Offset");
        long valueOffset = column("Struct", fieldOfFlag("_addr"), "Offset");
        for (long flag = first; flag < first + count * size; flag += size) {
            if (isText(longAt(flag + nameOffset), "OmitStackTraceInFastThrow")) {
                long value = longAt(flag + valueOffset);
                Internals.call(() -> PUT_BYTE.invoke(value, (byte) 0));
            }
        }
    }

    private static long fieldOfFlag(String name) {
        return entryForFlags("Struct", field -> isText(column("Struct", field, "FieldName"), name));
    }

    /** A table ends with an entry that has no type's name. */
    private static long entryForFlags(String table, LongPredicate wanted) {
        long stride = variable(table + "EntryArrayStride");
        long typeName = variable(table + "EntryTypeNameOffset");
        for (long entry = variable(table + "s"); longAt(entry + typeName) != 0; entry += stride) {
            if (isText(longAt(entry + typeName), "JVMFlag") && wanted.test(entry)) {
                return entry;
            }
        }
        throw new UnsupportedOperationException("This JVM cannot run a simulation. Use a JDK 25");
    }

    private static long column(String table, long entry, String name) {
        return longAt(entry + variable(table + "Entry" + name + "Offset"));
    }

    private static long variable(String name) {
        return longAt(symbol("gHotSpotVM" + name));
    }

    private static long symbol(String name) {
        return Internals.call(() -> (long) FIND.invoke(LIBRARIES.invoke(), name));
    }

    private static long longAt(long address) {
        return Internals.call(() -> (long) GET_LONG.invoke(address));
    }

    private static boolean isText(long address, String text) {
        for (int i = 0; address != 0 && i <= text.length(); i++) {
            long place = address + i;
            if (Internals.call(() -> (byte) GET_BYTE.invoke(place)) != (i < text.length() ? text.charAt(i) : 0)) {
                return false;
            }
        }
        return address != 0;
    }
}
