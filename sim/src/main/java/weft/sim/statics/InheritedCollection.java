package weft.sim.statics;

import java.lang.constant.Constable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A run's collection or map, which gets the members that the real one has. */
final class InheritedCollection {
    /** Keeps the search for a partner from taking quadratic time. */
    private static final int MOST_CANDIDATES = 200;

    private final Inheritance inheritance;
    private final Renewals renewals;
    private final OutsideChanges changes;
    private final Object real;
    private final Object own;
    private final Holder holder;

    /** Those that no initialiser has made again in this run. */
    private final List<Member> inherited = new ArrayList<>();

    private List<Member> seen = List.of();
    private @Nullable Boolean isAdmitted;

    InheritedCollection(
            Inheritance inheritance,
            Renewals renewals,
            OutsideChanges changes,
            Object real,
            Object own,
            Holder holder) {
        this.inheritance = inheritance;
        this.renewals = renewals;
        this.changes = changes;
        this.real = real;
        this.own = own;
        this.holder = holder;
    }

    void fill() {
        takeArrivals(List.of());
    }

    /** For after a class has been initialised, which may have changed the real one. */
    void catchUp() {
        List<Member> gone = Member.difference(seen, Member.allIn(real));
        seen = Member.difference(seen, gone);
        if (!gone.isEmpty() && Member.canBeReplacedIn(own) && changes.admit(holder.ofPart(false))) {
            Collection<?> keys = own instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) own;
            gone.forEach(member -> keys.remove(inheritance.counterpartOrSelf(member.key())));
        }
        if (Member.countIn(real) > seen.size()) {
            takeArrivals(Member.allIn(own));
        }
    }

    /** Null if no initialiser could repeat a member. */
    @Nullable
    List<Member> membersToWatch() {
        return inherited.isEmpty() ? null : Member.allIn(own);
    }

    /** For after an initialiser has run again. An object that it has added takes the place of the one that the real one had added. */
    void dropRepeats(List<Member> before) {
        List<Member> added = Member.difference(Member.allIn(own), before);
        List<Member> members = new ArrayList<>(before);
        for (Member member : added) {
            Member original = inherited.stream()
                    .filter(each -> repeats(member, each))
                    .findFirst()
                    .orElse(null);
            int place = members.indexOf(original);
            inherited.remove(original);
            if (original == null) {
                members.add(member);
            } else if (place >= 0 && !(member.value() instanceof Constable)) {
                members.set(place, member);
            }
        }
        if (!added.isEmpty()) {
            Member.replaceAllIn(own, members);
        }
    }

    private boolean repeats(Member member, Member original) {
        if (member.key() instanceof Constable || own instanceof Map) {
            return Objects.equals(member.key(), original.key());
        }
        return Shape.areAlike(member.key(), original.key());
    }

    private void takeArrivals(List<Member> kept) {
        List<Member> all = Member.allIn(real);
        List<Member> arrivals = Member.difference(all, seen);
        seen = all;
        isAdmitted = null;
        renewals.afterClassesOf(arrivals, () -> merge(arrivals, kept));
    }

    private void merge(List<Member> arrivals, List<Member> kept) {
        List<Member> made = Member.difference(Member.allIn(own), kept);
        List<@Nullable Member> partners = partnersOf(arrivals, made);
        List<Member> merged = new ArrayList<>();
        int inheritedBefore = inherited.size();
        for (int i = 0; i < arrivals.size(); i++) {
            Member arrival = arrivals.get(i);
            Member partner = partners.get(i);
            boolean isLive = inheritance.isLive(arrival.key()) || inheritance.isLive(arrival.value());
            if (partner == null && isLive && !holder.isSetUp()) {
                continue; // Such as a real connection that another test has left in a pool.
            }
            if (partner == null
                    && !(isUsedCounter(arrival.value())
                            ? changes.admitUsedCounter(holder.ofPart(false))
                            : mayDiffer())) {
                continue;
            }
            Member member = new Member(
                    partner == null
                            ? inheritance.copyOf(arrival.key())
                            : inheritance.adoptMember(arrival.key(), partner.key(), holder),
                    partner == null
                            ? inheritance.copyOf(arrival.value())
                            : inheritance.adoptMember(arrival.value(), partner.value(), holder));
            merged.add(member);
            if (!member.equals(partner)) {
                inherited.add(member);
            }
        }
        boolean hasOrder = own instanceof List
                || (holder.isSetUp()
                        && (own instanceof Deque || own instanceof LinkedHashMap || own instanceof LinkedHashSet));
        boolean differs = hasOrder
                ? !merged.equals(made)
                : (inherited.size() > inheritedBefore || merged.size() != made.size() || hasLostAKey(merged));
        if (differs && Member.canBeReplacedIn(own) && mayDiffer()) {
            renewals.changes++;
            merged.addAll(0, kept);
            Member.replaceAllIn(own, merged);
            renewals.watch(this);
        }
    }

    private static boolean isUsedCounter(@Nullable Object value) {
        return value instanceof Number count && Shape.holdsData(count) && count.longValue() != 0;
    }

    /** Asks once for each batch of arrivals. */
    private boolean mayDiffer() {
        if (isAdmitted == null) {
            isAdmitted = changes.admit(holder.ofPart(false));
        }
        return isAdmitted;
    }

    /** A key that has taken over other settings may have another hash code. */
    private boolean hasLostAKey(List<Member> members) {
        Collection<?> keys = own instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) own;
        return keys instanceof Set && !members.stream().map(Member::key).allMatch(keys::contains);
    }

    /** For each arrival, the member that the initialiser has made again, or null: an equal one, a similar one, or one of its class. */
    private List<@Nullable Member> partnersOf(List<Member> arrivals, List<Member> made) {
        Map<@Nullable Object, Deque<Member>> byKey = new LinkedHashMap<>();
        made.forEach(member ->
                byKey.computeIfAbsent(member.key(), _ -> new ArrayDeque<>(1)).add(member));
        List<@Nullable Member> partners = new ArrayList<>();
        for (Member arrival : arrivals) {
            Deque<Member> equal = byKey.isEmpty() ? null : inheritance.lookUp(arrival.key(), byKey);
            partners.add(equal == null ? null : equal.poll());
        }
        Deque<Member> rest = new ArrayDeque<>();
        byKey.values().forEach(rest::addAll);
        pairUp(arrivals, partners, rest, inheritance.shapes()::resembles);
        pairUp(
                arrivals,
                partners,
                rest,
                (real, again) ->
                        Shape.areAlike(real, again) && (holder.hasDrawnMembers() || !(real instanceof Constable)));
        return partners;
    }

    private static void pairUp(
            List<Member> arrivals,
            List<@Nullable Member> partners,
            Deque<Member> rest,
            BiPredicate<@Nullable Object, @Nullable Object> fits) {
        for (int i = 0; i < arrivals.size(); i++) {
            Iterator<Member> candidates = rest.iterator();
            for (int tries = 0; partners.get(i) == null && candidates.hasNext() && tries < MOST_CANDIDATES; tries++) {
                Member candidate = candidates.next();
                if (fits.test(arrivals.get(i).key(), candidate.key())) {
                    partners.set(i, candidate);
                    candidates.remove();
                }
            }
        }
    }
}
