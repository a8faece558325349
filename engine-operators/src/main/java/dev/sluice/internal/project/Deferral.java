package dev.sluice.internal.project;

import dev.sluice.internal.evaluate.ConstantFolder;
import dev.sluice.internal.evaluate.Fusible;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.PlanNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A projection that leaves some of its arithmetic to the node that reads it, which can then do that in one loop with
 * its own work.
 *
 * @param source gives the other columns, and the inputs of the formulas
 * @param formulas the columns that were left out, by name, as folded terms over the columns of the source
 */
public record Deferral(PlanNode source, Map<String, Term> formulas) {
    /** Defers those of the named columns that are arithmetic, if the node is a projection. */
    public static Deferral of(PlanNode node, Set<String> candidates, TaskContext task) {
        if (!(node instanceof ProjectNode projection) || !FastPath.GENERATED_LOOPS.isTaken(task)) {
            return new Deferral(node, Map.of());
        }
        Map<String, Term> kept = new LinkedHashMap<>();
        Map<String, Term> formulas = new LinkedHashMap<>();
        int room = Fusible.MAX_COST;
        for (int i = 0; i < projection.columns().size(); i++) {
            String name = node.outputType().name(i);
            Term term = projection.columns().get(i);
            boolean fits = candidates.contains(name) && term.form() != Term.Form.COLUMN && term.cost() <= room;
            Term folded = fits ? ConstantFolder.fold(List.of(term), task).get(0) : term;
            if (fits && Fusible.isWorthDeferring(folded)) {
                formulas.put(name, folded);
                room -= folded.cost();
            } else {
                kept.put(name, folded);
            }
        }
        if (formulas.isEmpty()) {
            return new Deferral(node, Map.of());
        }
        Map<Term, String> names = new HashMap<>();
        kept.forEach((name, term) -> names.put(term, name));
        formulas.replaceAll((name, formula) -> Fusible.replaceInputs(
                formula,
                input -> Term.column(names.computeIfAbsent(input, added -> keep(added, kept, node)), input.type())));
        return new Deferral(projection.computing(kept), formulas);
    }

    /** Adds a column under a name that the projection does not use, and returns the name. */
    private static String keep(Term input, Map<String, Term> kept, PlanNode projection) {
        String name = "input " + kept.size();
        while (projection.outputType().contains(name)) {
            name += "'";
        }
        kept.put(name, input);
        return name;
    }
}
