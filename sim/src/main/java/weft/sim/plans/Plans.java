package weft.sim.plans;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.reflect.AccessFlag;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.sim.classes.ClassPath;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.rewrite.Isolation;

/** The plans for the classes that one loader sees. Thread-safe. */
public final class Plans {
    /** The few classes of the JDK's and of Weft's whose static fields hold threads, connections or a reading of the clock. */
    private static final Set<String> PLATFORM_CLASSES = Set.of(
            "jdk/internal/net/http/common/TimeSource",
            "sun/net/www/http/HttpClient",
            "sun/net/www/protocol/https/HttpsClient",
            "javax/net/ssl/HttpsURLConnection",
            "weft/hub/ThreadCancellation",
            "weft/hub/SharedPoller",
            "weft/hub/PrivateSelector");

    @GuardedBy("BY_LOADER")
    private static final Map<ClassLoader, Plans> BY_LOADER = new WeakHashMap<>();

    private static final Set<String> PER_HOST = ConcurrentHashMap.newKeySet();
    private static final Set<String> PROJECTS = ConcurrentHashMap.newKeySet();
    private static final Set<String> POSTPONABLE = ConcurrentHashMap.newKeySet();

    /** Initialisers may read each other's fields. */
    private static final ThreadLocal<Set<String>> BEING_PLANNED = ThreadLocal.withInitial(HashSet::new);

    private final ClassPath classes;
    private final Types types;
    private final LoadedCode loaded;
    private final Map<String, Map<String, Scope>> scopesByClass = new ConcurrentHashMap<>();

    private Plans(ClassLoader loader) {
        this.classes = ClassPath.of(loader);
        this.types = new Types(classes);
        this.loaded = new LoadedCode(this);
    }

    /** As the classes of that loader see it. */
    public static Isolation isolationIn(@Nullable ClassLoader loader) {
        return new Isolation() {
            @Override
            public void noteLoaded(String className) {
                Outline outline = loader == null || isShared(className)
                        ? null
                        : of(loader).classes.outline(className);
                if (outline != null) {
                    of(loader).loaded.add(outline);
                }
            }

            @Override
            public boolean covers(FieldRefEntry field) {
                String owner = field.owner().asInternalName();
                return (loader != null || PLATFORM_CLASSES.contains(owner))
                        && of(loader).scopeOf(owner, field.name().stringValue()) != null;
            }

            @Override
            public boolean hasTwins(String enumName) {
                return loader != null && of(loader).hasTwins(enumName);
            }

            @Override
            public boolean startsWork(String className) {
                return loader != null && of(loader).startsWork(className);
            }
        };
    }

    /** Whether each host has its own copy of some field of the class with that binary name. */
    public static boolean isPerHost(String className) {
        return PER_HOST.contains(className.replace('.', '/'));
    }

    /** Whether the class with that binary name has static fields, and is main code or a test. */
    public static boolean isProjects(String className) {
        return PROJECTS.contains(className.replace('.', '/'));
    }

    /** Whether the class with that binary name is the project's, and runs repeat some of its initialiser. An enum's cannot be split. */
    public static boolean canBePostponed(String className) {
        return POSTPONABLE.contains(className.replace('.', '/'));
    }

    public static Plans of(@Nullable ClassLoader loader) {
        synchronized (BY_LOADER) {
            return BY_LOADER.computeIfAbsent(
                    Objects.requireNonNullElse(loader, ClassLoader.getPlatformClassLoader()), Plans::new);
        }
    }

    /** With its own. */
    static List<Plans> ofLoadersBelow(ClassLoader ancestor) {
        synchronized (BY_LOADER) {
            return BY_LOADER.entrySet().stream()
                    .filter(each -> Stream.iterate(each.getKey(), Objects::nonNull, ClassLoader::getParent)
                            .anyMatch(ancestor::equals))
                    .map(Map.Entry::getValue)
                    .toList();
        }
    }

    LoadedCode loaded() {
        return loaded;
    }

    public ClassPath classes() {
        return classes;
    }

    public Types types() {
        return types;
    }

    @Nullable
    Scope scopeOf(String owner, String field) {
        Outline outline = isShared(owner) ? null : classes.declaring(owner, field);
        Outline.Field declared = outline == null ? null : outline.field(field);
        return outline != null
                        && declared != null
                        && !declared.isEnumConstant()
                        && (declared.isStatic() || outline.flags().contains(AccessFlag.ENUM))
                ? scopesIn(outline.name(), outline.origin()).get(field)
                : null;
    }

    /** Whether all runs see one value in that static field. */
    boolean isConstant(String owner, String field) {
        Outline outline = classes.declaring(owner, field);
        Outline.Field declared = outline == null ? null : outline.field(field);
        return declared == null ? Origin.isPlatform(owner) : declared.isFinal() && scopeOf(owner, field) == null;
    }

    public Map<String, Scope> scopesIn(String className, Origin origin) {
        String key = origin + className;
        Map<String, Scope> known = scopesByClass.get(key);
        if (known != null) {
            return known;
        }
        Outline outline = classes.outline(className);
        if (outline == null
                || (origin == Origin.PLATFORM && !PLATFORM_CLASSES.contains(className))
                || !BEING_PLANNED.get().add(key)) {
            return Map.of();
        }
        try {
            Map<String, Scope> scopes =
                    Plan.scopesIn(this, classes.model(className).orElseThrow(), outline, origin);
            scopesByClass.put(key, scopes);
            if (scopes.containsValue(Scope.HOST)) {
                PER_HOST.add(className);
            }
            if (origin == Origin.MAIN || origin == Origin.TEST) {
                PROJECTS.add(className);
                if (!outline.flags().contains(AccessFlag.ENUM)
                        && scopes.values().stream().anyMatch(Scope::isRenewed)) {
                    POSTPONABLE.add(className);
                }
            }
            return scopes;
        } finally {
            BEING_PLANNED.get().remove(key);
        }
    }

    /** Whether it is main code whose initialiser makes a pool or starts a thread, which each host is to have. */
    public boolean startsWork(String className) {
        return isMain(className)
                && (scopesIn(className, Origin.MAIN).containsValue(Scope.HOST)
                        || Statement.allIn(classes.model(className).orElseThrow()).stream()
                                .anyMatch(Statement::startsThread));
    }

    private boolean hasTwins(String enumName) {
        return isMain(enumName)
                && Objects.requireNonNull(classes.outline(enumName)).fields().stream()
                        .filter(Outline.Field::isEnumConstant)
                        .anyMatch(constant -> scopesIn(enumName, Origin.MAIN).containsKey(constant.name()));
    }

    boolean isMain(String className) {
        Outline outline = isShared(className) ? null : classes.outline(className);
        return outline != null && outline.origin() == Origin.MAIN;
    }

    private static boolean isShared(String className) {
        return !PLATFORM_CLASSES.contains(className) && Origin.isPlatform(className);
    }
}
