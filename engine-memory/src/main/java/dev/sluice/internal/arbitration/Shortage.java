package dev.sluice.internal.arbitration;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.arbitration.Member.Activity;
import dev.sluice.internal.arbitration.Member.Holder;
import dev.sluice.internal.memory.Headroom;
import dev.sluice.internal.memory.Pool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * One full pool, the requests that it holds up and the queries that fill it, as one round of arbitration finds them. It
 * takes the mildest step that can help; what comes of that step begins the next round.
 */
final class Shortage {
    /** Below this part of a limit, a spill writes small files and frees little, so waiting comes first. */
    private static final int WORTHWHILE_PARTS = 64;

    private static final Comparator<Query> FIRST_TO_FAIL = Comparator.<Query>comparingLong(
                    query -> -query.group.pool.usedBytes())
            .thenComparingInt(query -> query.priority)
            .thenComparingLong(query -> -query.pool.usedBytes());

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

    /** Returns whether the requests are left waiting for queries that run to let go of their memory. */
    boolean relieve() {
        spill(full.limitBytes() / WORTHWHILE_PARTS);
        if (spills > 0 || activities.contains(Activity.ENDING)) {
            return false;
        }
        // Nothing would come of holding these drivers back, since running is how their queries free memory.
        if (!amongGroups) {
            requests.stream().filter(request -> request.bytes == 0).forEach(Request::withdraw);
        }
        Request first = requests.stream().filter(Request::isOpen).findFirst().orElse(null);
        if (first == null) {
            return false;
        }
        Query victim = victimFor(first);
        boolean patient = isPatient(first, victim);
        if (activities.contains(Activity.RUNNING) && patient) {
            return true;
        }
        spill(0);
        if (spills == 0 && !lendHeadroom() && !isWorthWaiting(first, patient)) {
            fail(victim, first);
        }
        return false;
    }

    private void survey(Query query, boolean waitsForMemory) {
        holders.add(query);
        deadlocked &= waitsForMemory;
        for (Member task : query.members) {
            Member.Survey survey = task.survey();
            activities.add(survey.activity());
            spills += survey.spills();
            if (survey.largest() != null) {
                spillable.add(survey.largest());
            }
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

    /** Not while several groups run, or one group's state could make another's allocations fail. */
    private boolean lendHeadroom() {
        return !amongGroups
                && requests.stream().anyMatch(each -> each.isOpen() && each.tryGrant(Headroom.NONE) == null);
    }

    private boolean isPatient(Request request, Query victim) {
        long now = System.nanoTime();
        return Math.min(now - request.sinceNanos, now - victim.group.progressNanos) < patienceNanos;
    }

    private boolean isWorthWaiting(Request request, boolean patient) {
        boolean goesOn = activities.contains(Activity.RUNNING) || activities.contains(Activity.AWAITS_HOST);
        if (request.bytes > full.limitBytes()) {
            return false;
        }
        // A query at its own limit keeps nobody else waiting, so it may take its time.
        return full == request.query.pool ? goesOn : patient && (goesOn || !deadlocked);
    }

    private Query victimFor(Request request) {
        boolean hopeless = request.bytes > full.limitBytes() - request.query.pool.usedBytes();
        return hopeless ? request.query : holders.stream().min(FIRST_TO_FAIL).orElse(request.query);
    }

    private void fail(Query victim, Request request) {
        String shortage = request.pool.describeShortage(request.bytes, full);
        String message = victim == request.query
                ? "nothing more can be spilled. " + shortage
                : victim.pool.name() + " was failed to make room, as nothing more can be spilled. " + shortage;
        victim.members.forEach(task -> task.evict(new SluiceException(MEMORY_LIMIT, message)));
    }
}
