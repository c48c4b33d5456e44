package weft.sim.statics;

import java.lang.constant.Constable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A run's collection or map, which gets the members that the real one has. */
final class InheritedCollection {
    private final Inheritance inheritance;
    private final Renewals renewals;
    private final Object real;
    private final Object own;
    private final boolean isFromMachine;

    /** Those that no initialiser has made again in this run. */
    private final List<Member> inherited = new ArrayList<>();

    private List<Member> seen = List.of();

    InheritedCollection(Inheritance inheritance, Renewals renewals, Object real, Object own, boolean isFromMachine) {
        this.inheritance = inheritance;
        this.renewals = renewals;
        this.real = real;
        this.own = own;
        this.isFromMachine = isFromMachine;
    }

    void fill() {
        takeArrivals(List.of());
    }

    /** For after a class has been initialised, which may have listed something in the real one. */
    void catchUp() {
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
        renewals.afterClassesOf(arrivals, () -> merge(arrivals, kept));
    }

    private void merge(List<Member> arrivals, List<Member> kept) {
        List<Member> made = Member.difference(Member.allIn(own), kept);
        List<Member> merged =
                own instanceof Set || own instanceof Map ? byKey(arrivals, made) : byPlace(arrivals, made);
        List<Member> news = Member.difference(merged, made);
        boolean isSame = own instanceof List ? merged.equals(made) : (news.isEmpty() && merged.size() == made.size());
        if (!isSame && Member.canBeReplacedIn(own)) {
            renewals.changes++;
            inherited.addAll(news);
            merged.addAll(0, kept);
            Member.replaceAllIn(own, merged);
            renewals.watch(this);
        }
    }

    private List<Member> byPlace(List<Member> arrivals, List<Member> made) {
        List<Member> merged = new ArrayList<>();
        for (int i = 0; i < arrivals.size(); i++) {
            Object element = arrivals.get(i).key();
            Object adopted = adopt(element, i < made.size() ? made.get(i).key() : null);
            if (adopted != null || element == null) {
                merged.add(new Member(adopted, null));
            }
        }
        return merged;
    }

    private List<Member> byKey(List<Member> arrivals, List<Member> made) {
        Map<@Nullable Object, Member> unmatched = new LinkedHashMap<>();
        made.forEach(member -> unmatched.put(member.key(), member));
        List<@Nullable Member> matches = new ArrayList<>();
        arrivals.forEach(member -> matches.add(unmatched.remove(inheritance.counterpartOrSelf(member.key()))));

        Deque<Member> rest = new ArrayDeque<>(unmatched.values());
        List<Member> merged = new ArrayList<>();
        for (int i = 0; i < arrivals.size(); i++) {
            Member arrival = arrivals.get(i);
            Member match = matches.get(i);
            Member remade = match == null ? takeRemade(arrival, rest) : null;
            if (remade != null) {
                merged.add(remade);
                continue;
            }
            Object key = match == null ? adopt(arrival.key(), null) : match.key();
            Object value = adopt(arrival.value(), match == null ? null : match.value());
            if ((key == null) == (arrival.key() == null) && (value == null) == (arrival.value() == null)) {
                merged.add(new Member(key, value));
            }
        }
        return merged;
    }

    /** A key that is made again may be unequal to the real one. */
    private @Nullable Member takeRemade(Member arrival, Deque<Member> rest) {
        if (!isFromMachine && arrival.key() instanceof Constable) {
            return null;
        }
        Member remade = rest.stream()
                .filter(member -> Shape.areAlike(member.key(), arrival.key()))
                .findFirst()
                .orElse(null);
        rest.remove(remade);
        return remade;
    }

    private @Nullable Object adopt(@Nullable Object realPart, @Nullable Object ownPart) {
        return inheritance.adopt(realPart, ownPart, isFromMachine && Shape.areAlike(realPart, ownPart), isFromMachine);
    }
}
