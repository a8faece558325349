package dev.sluice.internal.function.string;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.ArrayBuilder;
import dev.sluice.internal.vector.JavaValues;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled regular expression, and the functions that use one. Each search takes linear time. One thread. */
final class Regex {
    private static final Recipe<Regex> FLAGS_THIRD = recipe(2);
    private static final Recipe<Regex> FLAGS_FOURTH = recipe(3);
    private static final int ROWS_WORTH_AN_AUTOMATON = 1024;
    private static final int ROWS_BETWEEN_CHECKS = 32;

    private final RegexText text;
    private final Matcher matcher;
    private final boolean global;
    private long rowsSeen;
    private boolean automatonTried;
    private @Nullable RegexAutomaton automaton;

    private Regex(TextRow row, String flags) {
        String pattern = row.string(1);
        if (RegexLimits.isTooLarge(pattern)) {
            throw row.failure(
                    LIMIT_EXCEEDED,
                    "has a pattern of more than " + RegexLimits.MAX_SIZE + " characters, with its repeats written out");
        }
        int options = Pattern.DOTALL;
        for (int i = 0; i < flags.length(); i++) {
            options = switch (flags.charAt(i)) {
                case 'i' -> options | Pattern.CASE_INSENSITIVE;
                case 'c' -> options & ~Pattern.CASE_INSENSITIVE;
                case 'n', 'm' -> (options & ~Pattern.DOTALL) | Pattern.MULTILINE;
                case 's' -> (options & ~Pattern.MULTILINE) | Pattern.DOTALL;
                case 'g' -> options;
                default -> throw row.invalid("has a flag other than c, g, i, m, n and s");
            };
        }
        if (RegexLimits.cannotFoldCase(pattern, (options & Pattern.CASE_INSENSITIVE) != 0)) {
            throw row.invalid("ignores case in a pattern with a character or range that takes in U+1C80 to U+1C88");
        }
        this.text = new RegexText(row.task());
        this.global = flags.contains("g");
        try {
            this.matcher = Pattern.compile(pattern, options).matcher(text);
        } catch (PatternSyntaxException e) {
            throw row.invalid("has an invalid pattern (" + e.getDescription() + ")");
        }
    }

    static void like(Invocation call) {
        TextRow row = new TextRow(call);
        long[] out = call.result().longs();
        boolean answered = FLAGS_THIRD.isConstant(call)
                && row.moveToFirstValue()
                && row.compiled(FLAGS_THIRD).answer(call);
        for (int i = 0; i < call.count(); i++) {
            if (!answered || out[i] == RegexAutomaton.UNDECIDED) {
                out[i] = row.moveTo(i) && start(row, FLAGS_THIRD).matcher.find() ? 1 : 0;
            }
        }
    }

    static long count(TextRow row) {
        Regex regex = start(row, FLAGS_THIRD);
        long count = 0;
        for (int from = 0; regex.findFrom(from); from = regex.afterMatch()) {
            count++;
        }
        return count;
    }

    static void substring(TextRow row) {
        Matcher matcher = start(row, FLAGS_THIRD).matcher;
        JavaValues.append(row.builder(), matcher.find() ? matcher.group() : null);
    }

    static void match(TextRow row) {
        Matcher matcher = start(row, FLAGS_THIRD).matcher;
        ArrayBuilder lists = (ArrayBuilder) row.builder();
        if (!matcher.find()) {
            lists.appendNull();
            return;
        }
        for (int group = Math.min(1, matcher.groupCount()); group <= matcher.groupCount(); group++) {
            JavaValues.append(lists.elements(), matcher.group(group));
        }
        lists.endList();
    }

    /** An empty match at either end of the text, or just after another match, does not split. */
    static void split(TextRow row) {
        Regex regex = start(row, FLAGS_THIRD);
        ArrayBuilder lists = (ArrayBuilder) row.builder();
        int field = 0;
        for (int from = 0; regex.findFrom(from); from = regex.afterMatch()) {
            if (regex.matcher.start() < regex.text.length() && regex.matcher.end() > field) {
                JavaValues.append(lists.elements(), regex.text.subSequence(field, regex.matcher.start()));
                field = regex.matcher.end();
            }
        }
        JavaValues.append(lists.elements(), regex.text.subSequence(field, regex.text.length()));
        lists.endList();
    }

    static void replace(TextRow row) {
        Regex regex = start(row, FLAGS_FOURTH);
        String replacement = row.string(2);
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (int from = 0; (from == 0 || regex.global) && regex.findFrom(from); from = regex.afterMatch()) {
            out.append(regex.text.subSequence(copied, regex.matcher.start()));
            regex.expand(replacement, out, row);
            copied = regex.matcher.end();
        }
        row.append(
                out.append(regex.text.subSequence(copied, regex.text.length())).toString());
    }

    private static Recipe<Regex> recipe(int flags) {
        return new Recipe<>(Regex.class, List.of(1, flags), row -> new Regex(row, row.stringOr(flags, "")));
    }

    private static Regex start(TextRow row, Recipe<Regex> recipe) {
        Regex regex = row.compiled(recipe);
        regex.matcher.reset(regex.text.set(row));
        return regex;
    }

    /** Has the automaton answer for each row, and returns whether there is one. */
    private boolean answer(Invocation call) {
        rowsSeen += call.count();
        if (!automatonTried && FastPath.REGEX_AUTOMATON.isTaken(call.task(), rowsSeen >= ROWS_WORTH_AN_AUTOMATON)) {
            automatonTried = true;
            automaton = RegexAutomaton.of(
                    matcher.pattern().pattern(), matcher.pattern().flags());
        }
        if (automaton == null) {
            return false;
        }
        Register texts = call.argument(0);
        for (int from = 0; from < call.count(); from += ROWS_BETWEEN_CHECKS) {
            call.stopIfCancelled();
            int to = Math.min(call.count(), from + ROWS_BETWEEN_CHECKS);
            automaton.answer(
                    texts.longs(), texts.ints(), from, to, call.result().longs());
        }
        return true;
    }

    private boolean findFrom(int index) {
        return index <= text.length() && matcher.find(index);
    }

    /** Where to search next: an empty match moves on by a whole character. */
    private int afterMatch() {
        int end = matcher.end();
        if (end > matcher.start()) {
            return end;
        }
        return end + (end < text.length() && Character.isHighSurrogate(text.charAt(end)) ? 2 : 1);
    }

    private void expand(String replacement, StringBuilder out, TextRow row) {
        int at = 0;
        while (at < replacement.length()) {
            char character = replacement.charAt(at++);
            char code = character == '\\' && at < replacement.length() ? replacement.charAt(at) : 0;
            if (code == '&' || (code >= '1' && code <= '9')) {
                int group = code == '&' ? 0 : code - '0';
                String captured = group <= matcher.groupCount() ? matcher.group(group) : null;
                out.append(captured == null ? "" : captured);
                at++;
            } else {
                out.append(character);
                at += code == '\\' ? 1 : 0;
            }
            row.checkedSize(out.length());
        }
    }
}
