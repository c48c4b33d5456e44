package weft.sim.plans;

import java.lang.reflect.AccessFlag;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import weft.sim.classes.ClassPath;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;

/** Judges from declarations what an object of some type can hold. Thread-safe. */
public final class Types {
    /** A client, its dispatcher, that one's pool. Any deeper, and everything leads to a thread. */
    private static final int DEPTH = 3;

    private static final String THREAD = "java/lang/Thread";
    private static final Set<String> LIVE_IN_JDK = Set.of(
            "java/util/concurrent/Executor",
            "java/util/concurrent/ThreadFactory",
            "java/util/Timer",
            "java/nio/channels/Selector",
            "java/nio/channels/NetworkChannel",
            "java/net/Socket",
            "java/net/ServerSocket",
            "java/net/DatagramSocket",
            "java/net/http/HttpClient",
            "com/sun/net/httpserver/HttpServer",
            "sun/net/www/http/KeepAliveCache");
    private static final Pattern CONSTANT = Pattern.compile(
            "java/lang/(Object|String|Boolean|Byte|Character|Short|Integer|Long"
                    + "|Float|Double|(invoke|reflect)/.*)|java/(time|math|nio/charset|nio/file|security)/.*"
                    + "|java/util/(UUID|Locale|Random|regex/Pattern|.*Updater)|java/net/(URI|URL|Inet.*)|java/io/File|.*ThreadLocal");

    private final ClassPath classes;
    private final Map<String, Boolean> liveness = new ConcurrentHashMap<>();

    Types(ClassPath classes) {
        this.classes = classes;
    }

    /** As in {@code java/lang/Thread}. */
    public static String nameOf(Class<?> type) {
        return type.getName().replace('.', '/');
    }

    /** Whether it can own a thread or a socket, which belong to one run. */
    public boolean isLive(String type) {
        return isThread(type) || isLive(type, DEPTH);
    }

    boolean isThread(String type) {
        return isSubtype(type, Set.of(THREAD));
    }

    /** Whether a field of this type can only ever hold what it was given. A library's arrays count as tables, which nobody writes to. */
    boolean isConstant(Outline.Field field) {
        return isConstant(field, DEPTH);
    }

    /** Whether its objects never change. In main code, an array counts as changing. */
    public boolean isConstant(String type) {
        return isConstant(type, DEPTH);
    }

    /** For main code, whose {@code Random} may have a seed of its own. */
    boolean holdsChangingObjects(Outline.Field field) {
        return !field.held().isEmpty()
                && (!isConstant(field.held().getFirst())
                        || isContainer(field)
                        || field.held().getFirst().equals("java/util/Random"));
    }

    private boolean isConstant(Outline.Field field, int depth) {
        return !field.descriptor().startsWith("L") || isConstant(field.held().getFirst(), depth);
    }

    private boolean isConstant(String type, int depth) {
        Outline outline = CONSTANT.matcher(type).matches() ? null : classes.outline(type);
        if (outline == null || depth == 0 || isSubtype(type, Set.of("java/lang/Enum", "java/lang/Throwable"))) {
            return true;
        }
        if (outline.origin()
                == Origin.PLATFORM) { // The JDK's containers and locks change. A logger stands for the JVM's.
            return !type.startsWith("java/")
                    || type.startsWith("java/util/logging/")
                    || type.startsWith("java/lang/System$")
                    || type.equals("java/lang/Record");
        }
        return !outline.flags().contains(AccessFlag.INTERFACE)
                && isConstant(outline.supertypes().getFirst(), depth)
                && outline.fields().stream()
                        .filter(field -> !field.isStatic())
                        .allMatch(field -> field.isFinal()
                                && isConstant(field, depth - 1)
                                && !((field.isArray() || isContainer(field)) && outline.origin() == Origin.MAIN));
    }

    /** Even a library's immutable one may have members that change. */
    private boolean isContainer(Outline.Field field) {
        return !field.held().isEmpty()
                && isSubtype(field.held().getFirst(), Set.of("java/util/Collection", "java/util/Map"));
    }

    private boolean isLive(String type, int depth) {
        String key = type + depth;
        Boolean known = liveness.get(key);
        if (known == null) {
            known = judge(type, depth);
            liveness.put(key, known);
        }
        return known;
    }

    /** A field for a Thread alone says little: it mostly names an owner. */
    private boolean judge(String type, int depth) {
        Outline outline = type.startsWith("java/lang/") ? null : classes.outline(type);
        if (outline == null || outline.flags().contains(AccessFlag.ENUM)) {
            return false;
        }
        if (outline.origin() == Origin.PLATFORM) {
            return !type.startsWith("weft/") && isSubtype(type, LIVE_IN_JDK);
        }
        if (isSubtype(type, Set.of("java/lang/Throwable"))) {
            return false;
        }
        return outline.startsThreads()
                || type.endsWith("Scheduler")
                || anyIsLive(outline.supertypes(), depth)
                || (depth > 1
                        && (anyIsLive(outline.returned(), depth - 1)
                                || outline.fields().stream()
                                        .anyMatch(field -> !field.isStatic() && anyIsLive(field.held(), depth - 1))));
    }

    private boolean anyIsLive(List<String> types, int depth) {
        return types.stream().anyMatch(type -> isLive(type, depth));
    }

    boolean isSubtype(String type, Set<String> supertypes) {
        Outline outline = supertypes.contains(type) ? null : classes.outline(type);
        return outline == null
                ? supertypes.contains(type)
                : outline.supertypes().stream().anyMatch(parent -> isSubtype(parent, supertypes));
    }
}
