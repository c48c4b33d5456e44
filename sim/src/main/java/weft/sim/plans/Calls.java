package weft.sim.plans;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads which methods some code calls. */
final class Calls {
    private static final String CLOCKS = "java/lang/System\\.(nanoTime|currentTimeMillis)|java/time/\\w+\\.now";

    static final Pattern CLOCK = Pattern.compile(CLOCKS);

    /** What answers otherwise in a simulation. */
    static final Pattern MACHINE = Pattern.compile(CLOCKS
            + "|java/util/UUID\\.randomUUID|java/lang/Math\\.random|java/.*Random\\.next\\w+"
            + "|java/net/InetAddress\\.getLocalHost|.*/channel/(epoll|kqueue|uring)/\\w+\\.isAvailable");

    private static final Pattern NETWORK = Pattern.compile(
            "java/net/(Socket\\.(<init>|connect)|InetAddress\\.get(All)?ByName|http/HttpClient\\.send\\w*)"
                    + "|java/nio/channels/SocketChannel\\.(open|connect)|javax?/sql/\\w+\\.getConnection");

    private static final Pattern OPEN_URL = Pattern.compile("java/net/URL\\.open\\w+");
    private static final Pattern FIND_RESOURCE = Pattern.compile("java/lang/\\w+\\.get\\w*Resources?");

    static final Pattern THREAD_START = Pattern.compile("java/lang/Thread.*\\.start\\w*");

    static final Pattern WORK_START =
            Pattern.compile("java/(lang/Thread.*|util/Timer|util/concurrent/.*)\\.(schedule|start|execute|submit)\\w*");

    private static final Set<String> HANDLE_MAKERS =
            Set.of("findStaticVarHandle", "staticFieldOffset", "findVarHandle", "newUpdater");

    private Calls() {}

    static boolean any(List<CodeElement> code, Pattern methods) {
        return code.stream()
                .flatMap(Calls::madeBy)
                .anyMatch(method -> methods.matcher(method.owner().asInternalName() + "." + method.name())
                        .matches());
    }

    static boolean useNetwork(List<CodeElement> code) {
        return any(code, NETWORK) || (any(code, OPEN_URL) && !any(code, FIND_RESOURCE));
    }

    /** A method reference counts, since one that was made before the hooks were in has none. */
    static Stream<MemberRefEntry> madeBy(CodeElement element) {
        return switch (element) {
            case InvokeInstruction call -> Stream.of(call.method());
            case InvokeDynamicInstruction site ->
                site.invokedynamic().bootstrap().arguments().stream()
                        .flatMap(argument -> argument instanceof MethodHandleEntry handle
                                ? Stream.of(handle.reference())
                                : Stream.empty());
            default -> Stream.empty();
        };
    }

    /** As descriptors. */
    static Stream<String> annotationsOf(MethodModel method) {
        return method.findAttribute(Attributes.runtimeVisibleAnnotations()).stream()
                .flatMap(all -> all.annotations().stream())
                .map(annotation -> annotation.className().stringValue());
    }

    static List<CodeElement> codeOf(MethodModel method) {
        return method.code().stream().flatMap(CodeModel::elementStream).toList();
    }

    /** The names for which the class may make a VarHandle or an updater. Those reach the real field, and no copy. */
    static Set<String> fieldsWithHandlesIn(ClassModel type) {
        Set<String> names = new HashSet<>();
        boolean makesHandles = false;
        for (PoolEntry entry : type.constantPool()) {
            if (entry instanceof StringEntry text) {
                names.add(text.stringValue());
            }
            makesHandles |= entry instanceof MemberRefEntry call
                    && HANDLE_MAKERS.contains(call.name().stringValue());
        }
        return makesHandles ? names : Set.of();
    }
}
