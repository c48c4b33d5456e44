package weft.sim.rewrite;

import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.reflect.AccessFlag;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;
import weft.sim.rewrite.Hook.Kind;

/** Puts the hooks into one class. */
final class ClassRewrite implements ClassTransform {
    private static final ClassFile FILES =
            ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS, ClassFile.ShortJumpsOption.FAIL_ON_SHORT_JUMPS);

    private final HookTable hooks;
    private final OldClocks oldClocks;
    private final ClassModel model;
    private final String name;
    private final Isolation isolation;
    private final @Nullable SwitchPoints switchPoints;
    private final boolean marksInitialiser;
    private final boolean usesHookedMembers;
    private final boolean startsWork;
    private final IdentityHashMap<MethodModel, MethodRewrite> changes = new IdentityHashMap<>();

    ClassRewrite(
            HookTable hooks,
            OldClocks oldClocks,
            byte[] bytes,
            Isolation isolation,
            @Nullable SwitchPoints switchPoints,
            boolean marksInitialiser) {
        this.switchPoints = switchPoints;
        this.hooks = hooks;
        this.oldClocks = oldClocks;
        this.model = FILES.parse(bytes);
        this.name = model.thisClass().asInternalName();
        this.isolation = isolation;
        this.marksInitialiser = marksInitialiser;
        this.usesHookedMembers = mentionsHookedMember();
        this.startsWork = canNameClasses()
                && model.methods().stream()
                        .anyMatch(method -> method.methodName().equalsString(CLASS_INIT_NAME))
                && isolation.startsWork(name);
        for (MethodModel method : model.methods()) {
            if (method.code().isPresent()) {
                MethodRewrite rewrite =
                        new MethodRewrite(this, method, method.code().get());
                if (rewrite.changesAnything()) {
                    changes.put(method, rewrite);
                }
            }
        }
    }

    boolean changesAnything() {
        return !changes.isEmpty();
    }

    byte[] result() {
        return FILES.transformClass(model, this);
    }

    @Override
    public void accept(ClassBuilder builder, ClassElement element) {
        if (element instanceof MethodModel method && changes.containsKey(method)) {
            builder.transformMethod(method, MethodTransform.transformingCode(changes.get(method)));
        } else {
            builder.with(element);
        }
    }

    String name() {
        return name;
    }

    @Nullable
    SwitchPoints switchPoints() {
        return switchPoints;
    }

    OldClocks oldClocks() {
        return oldClocks;
    }

    boolean marksInitialiser() {
        return marksInitialiser;
    }

    boolean usesHookedMembers() {
        return usesHookedMembers;
    }

    boolean startsWork() {
        return startsWork;
    }

    boolean hasFrames() {
        return model.majorVersion() >= ClassFile.JAVA_6_VERSION;
    }

    /** As constants, which an older class cannot. */
    boolean canNameClasses() {
        return model.majorVersion() >= ClassFile.JAVA_5_VERSION;
    }

    boolean redirects(FieldRefEntry field) {
        return canNameClasses() && isolation.covers(field);
    }

    /** Whether it is such an enum, or the body of one of its constants. */
    boolean hasTwins() {
        return model.flags().has(AccessFlag.ENUM) && (isolation.hasTwins(name) || isolation.hasTwins(superclass()));
    }

    String superclass() {
        return model.superclass().orElseThrow().asInternalName();
    }

    HookTable.Entry hook(String hookName) {
        return hooks.named(hookName);
    }

    HookTable.@Nullable Entry hookIn(Kind kind, MethodModel method) {
        String member = method.methodName().stringValue();
        if (!hooks.mayHook(member)) {
            return null;
        }
        String descriptor = method.methodType().stringValue();
        HookTable.Entry own = hooks.find(kind, name, member, descriptor, name);
        return own != null || model.superclass().isEmpty()
                ? own
                : hooks.find(kind, model.superclass().get().asInternalName().concat("+"), member, descriptor, name);
    }

    HookTable.@Nullable Entry hookAt(Kind kind, MemberRefEntry member, String place) {
        String memberName = member.name().stringValue();
        return hooks.mayHook(memberName)
                ? hooks.find(
                        kind,
                        member.owner().asInternalName(),
                        memberName,
                        member.type().stringValue(),
                        place)
                : null;
    }

    private boolean mentionsHookedMember() {
        for (PoolEntry entry : model.constantPool()) {
            if (entry instanceof MemberRefEntry member
                    && (hooks.mayHookUsesOf(member.name().stringValue())
                            || oldClocks.mayImplement(member.owner().asInternalName())
                            || (member instanceof FieldRefEntry field && redirects(field)))) {
                return true;
            }
        }
        return false;
    }
}
