package dev.sluice.internal.evaluate;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.expression.Literals;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Vector;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Readies terms for one task: gives parameters their values and calls their task, and computes what depends on no column. A constant part
 * that fails stays as it is, so that it fails only if a row reaches it. One thread.
 */
public final class ConstantFolder implements AutoCloseable {
    /** A constant lives on the heap, so a part that needs more than this is left to run under the task's limit. */
    private static final long MAX_BYTES = 4 << 20;

    private final TaskContext task;
    private @Nullable Pool pool;

    private ConstantFolder(TaskContext task) {
        this.task = task;
    }

    public static List<Term> fold(List<Term> terms, TaskContext task) {
        try (ConstantFolder folder = new ConstantFolder(task)) {
            List<Term> folded = new ArrayList<>(terms.size());
            for (Term term : terms) {
                folded.add(folder.fold(term));
            }
            return folded;
        }
    }

    @Override
    public void close() {
        if (pool != null) {
            pool.close();
        }
    }

    /** Without recursion: the compiler calls this from the bottom of a plan, whose depth may have used most of the stack. */
    private Term fold(Term root) {
        Deque<Term> unvisited = new ArrayDeque<>(List.of(root));
        Deque<Term> argumentsFirst = new ArrayDeque<>();
        while (!unvisited.isEmpty()) {
            Term term = unvisited.pop();
            argumentsFirst.push(term);
            term.arguments().forEach(unvisited::push);
        }
        List<Term> folded = new ArrayList<>();
        for (Term term : argumentsFirst) {
            List<Term> arguments =
                    folded.subList(folded.size() - term.arguments().size(), folded.size());
            Term result = foldOver(term, arguments);
            arguments.clear();
            folded.add(result);
        }
        return folded.get(0);
    }

    private Term foldOver(Term term, List<Term> arguments) {
        if (term.form() == Term.Form.PARAMETER) {
            return valueOf(term);
        }
        if (term.form() == Term.Form.COLUMN || term.form() == Term.Form.CONSTANT) {
            return term;
        }
        boolean constant = term.isDeterministic();
        for (Term argument : arguments) {
            constant &= argument.form() == Term.Form.CONSTANT;
        }
        Term folded = term.withArguments(term.form() == Term.Form.IN ? inOperandType(arguments) : arguments)
                .inTask(task);
        return constant ? compute(folded) : DateComparisons.narrow(folded);
    }

    private Term valueOf(Term parameter) {
        Object value = task.parameter(parameter.name());
        try {
            return Term.constant(Literals.normalize(value, parameter.type()), parameter.type());
        } catch (SluiceException e) {
            throw e.in("parameter \"" + parameter.name() + "\"");
        }
    }

    /** The arguments of an IN, without the values that its operand cannot equal, and the rest in the operand's type. */
    private static List<Term> inOperandType(List<Term> arguments) {
        Type type = arguments.get(0).type();
        List<Term> converted = new ArrayList<>(arguments.subList(0, 1));
        for (Term member : arguments.subList(1, arguments.size())) {
            Object value = member.value();
            Object equal = value == null ? null : Constants.exactly(value, type);
            if (value == null || equal != null) {
                converted.add(Term.constant(equal, type));
            }
        }
        return converted;
    }

    private Term compute(Term term) {
        if (pool == null) {
            pool = Pool.standalone("plans").child("constants", MAX_BYTES);
        }
        try (Evaluator evaluator = new Evaluator(pool, RowType.EMPTY, List.of(term));
                Block oneRow = new Block(RowType.EMPTY, new Vector[0], 1)) {
            evaluator.begin(oneRow);
            try (Vector value = evaluator.vector(0)) {
                return Term.constant(JavaValues.get(value, 0), term.type());
            }
        } catch (SluiceException raisedAgainIfReached) {
            return term;
        }
    }
}
