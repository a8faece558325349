package dev.sluice.internal.arbitration;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.arbitration.Member.Activity;
import dev.sluice.internal.arbitration.Member.Holder;
import dev.sluice.internal.memory.Pool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One full pool, the requests that it holds up and the queries that fill it, as one round of arbitration finds them. It
 * takes the mildest step that can help; what comes of that step begins the next round.
 */
final class Shortage {
    /** Below this part of a limit, a spill writes small files and frees little, so waiting comes first. */
    private static final int WORTHWHILE_PARTS = 64;

    private static final Comparator<Candidate> FIRST_TO_FAIL = Comparator.<Candidate>comparingLong(
                    each -> -each.groupBytes)
            .thenComparingInt(each -> each.query.priority)
            .thenComparingLong(each -> -each.bytes);

    enum Outcome {
        /** The requests wait for queries that run to let go of their memory. */
        AWAITS_RUNNING,
        /** Another round may get further at once. */
        CHANGED,
        /** Whatever comes next will be reported, or found by the timer. */
        AWAITS_NEWS
    }

    /** Sizes as they were read once, since they change while they are compared. */
    private record Candidate(Query query, long groupBytes, long bytes) {}

    private final Pool full;
    private final List<Request> requests;
    private final long patienceNanos;
    private final List<Query> holders = new ArrayList<>();
    private final List<Holder> spillable = new ArrayList<>();
    private final Set<Activity> activities = EnumSet.noneOf(Activity.class);
    private final boolean amongGroups;
    private int spills;

    /** Whether every query that holds memory here is itself waiting for some, so that time will change nothing. */
    private boolean deadlocked = true;

    /** {@code requests} is in the order of service; {@code waiting} has the queries with a request for any pool. */
    Shortage(Pool full, List<Request> requests, List<Query> started, Set<Query> waiting, long patienceNanos) {
        this.full = full;
        this.requests = requests;
        this.patienceNanos = patienceNanos;
        Group asking = requests.get(0).query.group;
        boolean otherGroup = false;
        for (Query query : started) {
            if (query.isUnder(full)) {
                otherGroup |= query.group != asking;
                if (query.pool.usedBytes() > 0) {
                    survey(query, waiting.contains(query));
                }
            }
        }
        amongGroups = otherGroup;
        // The rest is in batches of ended queries, which their host may close at any time.
        deadlocked &=
                holders.stream().mapToLong(query -> query.pool.usedBytes()).sum() >= full.usedBytes();
    }

    Outcome relieve() {
        spill(full.limitBytes() / WORTHWHILE_PARTS);
        if (spills > 0 || activities.contains(Activity.ENDING)) {
            return Outcome.AWAITS_NEWS;
        }
        // Nothing would come of holding these drivers back, since running is how their queries free memory.
        for (Request request : requests) {
            if (!amongGroups && request.bytes == 0) {
                request.withdraw();
                activities.add(Activity.RUNNING);
            }
        }
        Request first = requests.stream().filter(Request::isOpen).findFirst().orElse(null);
        if (first == null) {
            return Outcome.AWAITS_NEWS;
        }
        Query victim = victimFor(first);
        boolean patient = isPatient(first, victim);
        if (activities.contains(Activity.RUNNING) && patient) {
            return Outcome.AWAITS_RUNNING;
        }
        spill(0);
        if (spills > 0 || (patient && letRun(victim.group))) {
            return Outcome.AWAITS_NEWS;
        }
        if (lendHeadroom()) {
            return Outcome.CHANGED;
        }
        if (!isWorthWaiting(first, patient)) {
            failUnlessFreed(victim, first);
        }
        return Outcome.AWAITS_NEWS;
    }

    private void survey(Query query, boolean waitsForMemory) {
        boolean canFail = false;
        for (Member task : query.members) {
            Member.Survey survey = task.survey();
            canFail |= survey.activity() != Activity.STUCK;
            activities.add(survey.activity());
            spills += survey.spills();
            if (survey.largest() != null) {
                spillable.add(survey.largest());
            }
        }
        if (canFail) {
            holders.add(query);
            deadlocked &= waitsForMemory;
        }
    }

    /** Each parked driver leaves a thread free, so there may be a spill for each. */
    private void spill(long atLeast) {
        spillable.sort(Comparator.comparingLong(Holder::bytes).reversed());
        while (spills < requests.size()
                && !spillable.isEmpty()
                && spillable.get(0).bytes() >= atLeast) {
            spillable.remove(0).start().run();
            spills++;
        }
    }

    /** Lets one driver that only waits for room go on, in the group that would otherwise lose a query. */
    private boolean letRun(Group group) {
        Optional<Request> heldBack = requests.stream()
                .filter(each -> each.isOpen() && each.bytes == 0 && each.query.group == group)
                .findFirst();
        heldBack.ifPresent(Request::withdraw);
        return heldBack.isPresent();
    }

    /** Not while several groups run, or one group's state could make another's allocations fail. */
    private boolean lendHeadroom() {
        return !amongGroups && requests.stream().anyMatch(each -> each.isOpen() && each.borrowFrom(full));
    }

    /** A group's progress renews only its own patience, or a stream of small queries would shield a large one. */
    private boolean isPatient(Request request, Query victim) {
        long now = System.nanoTime();
        return now - request.sinceNanos < patienceNanos
                || (victim.group == request.query.group && now - victim.group.progressNanos < patienceNanos);
    }

    private boolean isWorthWaiting(Request request, boolean patient) {
        boolean running = activities.contains(Activity.RUNNING);
        boolean awaitsHost = activities.contains(Activity.AWAITS_HOST);
        if (request.bytes > request.pool.tightestLimit()) {
            return false;
        }
        if (full != request.query.pool) {
            return patient && (running || awaitsHost || !deadlocked);
        }
        // A query at its own limit keeps nobody else waiting. But the host of several tasks may be waiting for this
        // one.
        return running || (awaitsHost && (patient || request.query.members.size() == 1));
    }

    /** What is asked for counts as held, or a group could have others failed by asking for much and holding little. */
    private Query victimFor(Request request) {
        Query asking = request.query;
        if (request.bytes > full.limitBytes() - asking.pool.usedBytes()) {
            return asking;
        }
        Map<Group, Long> groupBytes = new HashMap<>();
        groupBytes.put(asking.group, asking.group.pool.usedBytes() + request.bytes);
        return Stream.concat(holders.stream(), Stream.of(asking))
                .map(query -> new Candidate(
                        query,
                        groupBytes.computeIfAbsent(query.group, group -> group.pool.usedBytes()),
                        query.pool.usedBytes() + (query == asking ? request.bytes : 0)))
                .min(FIRST_TO_FAIL)
                .orElseThrow()
                .query();
    }

    private void failUnlessFreed(Query victim, Request request) {
        // A spill or a query may have ended between the refusal and the survey.
        Pool inTheWay = request.tryGrant();
        if (inTheWay == null || (inTheWay != full && request.bytes <= request.pool.tightestLimit())) {
            return;
        }
        String shortage = request.pool.describeShortage(request.bytes, inTheWay);
        String message = victim == request.query
                ? "nothing more can be spilled. " + shortage
                : victim.pool.name() + " was failed to make room, as nothing more can be spilled. " + shortage;
        victim.members.forEach(task -> task.evict(new SluiceException(MEMORY_LIMIT, message)));
    }
}
