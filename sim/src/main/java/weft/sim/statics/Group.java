package weft.sim.statics;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.sim.classes.ClassPath;
import weft.sim.classes.Origin;
import weft.sim.classes.Outline;
import weft.sim.plans.Footprint;
import weft.sim.plans.Plans;
import weft.sim.plans.Scope;
import weft.sim.plans.Statement;
import weft.sim.plans.Types;
import weft.sim.rewrite.Rewriter;

/** The static fields of one class of which a simulation has copies. Thread-safe. */
final class Group {
    final Class<?> owner;
    final Origin origin;

    /** By the names of the fields. */
    final Map<String, Scope> scopes;

    /** Whether to use any field renews them all, in the initialiser's order. In main code, one statement may use both scopes. */
    final boolean isRenewedWhole;

    private volatile @Nullable List<Initialiser.Step> steps;
    private volatile @Nullable List<RenewedField> fields;
    private volatile @Nullable FirstValues firstValues;

    Group(Class<?> owner, boolean isScriptsCode) {
        String name = Types.nameOf(owner);
        Plans plans = Plans.of(owner.getClassLoader());
        Outline outline = plans.classes().outline(name);
        Origin declared = outline == null ? Origin.PLATFORM : outline.origin();
        this.owner = owner;
        this.origin = isScriptsCode && declared != Origin.PLATFORM ? Origin.TEST : declared;
        this.scopes = new HashMap<>(plans.scopesIn(name, origin));
        scopes.keySet().retainAll(plans.scopesIn(name, declared).keySet()); // No other is redirected.
        this.isRenewedWhole = origin == Origin.MAIN && plans.startsWork(name);
    }

    Outline outline() {
        return Objects.requireNonNull(Plans.of(owner.getClassLoader()).classes().outline(Types.nameOf(owner)));
    }

    /** Of its initialiser's statements, in order. */
    List<Footprint> footprints() {
        ClassPath classes = Plans.of(owner.getClassLoader()).classes();
        return Statement.allIn(classes.model(Types.nameOf(owner)).orElseThrow()).stream()
                .map(statement -> Footprint.of(statement, outline(), classes))
                .toList();
    }

    /** For main code. */
    FirstValues firstValues() {
        FirstValues known = firstValues;
        if (known == null) {
            known = new FirstValues(this);
            firstValues = known;
        }
        return known;
    }

    boolean renewsAny() {
        return scopes.values().stream().anyMatch(Scope::isRenewed);
    }

    boolean renews(String field) {
        return Scope.isRenewed(scopes.get(field));
    }

    /** For main code. */
    List<RenewedField> renewedFields() {
        List<RenewedField> known = fields;
        if (known == null) {
            known = RenewedField.allIn(this);
            fields = known;
        }
        return known;
    }

    List<Initialiser.Step> steps(Rewriter rewriter) throws ReflectiveOperationException {
        List<Initialiser.Step> known = steps;
        if (known == null) {
            known = renewsAny() || isRenewedWhole ? Initialiser.forCopies(this, rewriter) : List.of();
            steps = known;
        }
        return known;
    }
}
