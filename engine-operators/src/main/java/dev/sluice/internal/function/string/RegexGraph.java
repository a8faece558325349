package dev.sluice.internal.function.string;

import static com.google.re2j.Pattern.MULTILINE;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A valid regular expression as a nondeterministic automaton over ASCII. It reads only the structure: groups,
 * alternatives, repeats and the two anchors. Which characters a literal, an escape or a class stands for, it asks RE2/J.
 */
final class RegexGraph {
    static final int ASCII = 128;
    static final int ACCEPT = 0;

    private static final int MAX_NODES = 256;
    private static final String CLASS_ESCAPES = "dDsSwWafnrtv";
    private static final Pattern LEADING_FLAGS = Pattern.compile("\\(\\?[is]+\\)");
    private static final Pattern GROUP = Pattern.compile("\\((?:\\?:|\\?P?<\\w+>|(?!\\?))");
    private static final Pattern REPEAT =
            Pattern.compile("(?:([*+?])|\\{(0|[1-9]\\d{0,3})(,(0|[1-9]\\d{0,3})?)?})\\??");

    private enum Kind {
        ACCEPT,
        CHARACTER,
        CHOICE,
        TEXT_START,
        TEXT_END
    }

    /** Only a choice has an {@code other}, and only a character has {@code characters}. */
    private record Node(Kind kind, int next, int other, BitSet characters) {
        Node(Kind kind, int next, int other) {
            this(kind, next, other, new BitSet());
        }
    }

    private final List<Node> nodes = new ArrayList<>(List.of(new Node(Kind.ACCEPT, ACCEPT, ACCEPT)));
    private final Map<String, BitSet> charactersByAtom = new HashMap<>();
    private final String pattern;
    private final int options;
    private final boolean backward;
    private final String leadingFlags;
    private final int start;
    private int at;
    private boolean understood = true;

    private RegexGraph(String pattern, int options, boolean backward) {
        this.backward = backward;
        this.pattern = pattern;
        this.options = options;
        MatchResult flags = take(LEADING_FLAGS);
        this.leadingFlags = flags == null ? "" : flags.group();
        this.start = alternatives().applyAsInt(ACCEPT);
    }

    /**
     * Null if the pattern is large, or has word boundaries, line anchors, flags within it or rare escapes. One that can
     * match only at the end of a text is turned round, so that it need not read the rest.
     */
    static @Nullable RegexGraph of(String pattern, int options) {
        if (pattern.length() > MAX_NODES) {
            return null;
        }
        RegexGraph graph = new RegexGraph(pattern, options, false);
        if (!graph.understood || graph.nodes.size() > MAX_NODES) {
            return null;
        }
        if (graph.isAnchored() || !pattern.contains("$")) {
            return graph;
        }
        RegexGraph turned = new RegexGraph(pattern, options, true);
        return turned.isAnchored() ? turned : graph;
    }

    /** Whether it reads a text from the last character to the first. */
    boolean isBackward() {
        return backward;
    }

    /** The nodes that wait for the first character. */
    BitSet first() {
        BitSet reached = new BitSet();
        reach(start, true, false, reached);
        return waiting(reached);
    }

    /** The nodes that wait after one more character, at which a match may also start. */
    BitSet after(BitSet current, int character) {
        BitSet reached = new BitSet();
        reach(start, false, false, reached);
        for (int node = current.nextSetBit(0); node >= 0; node = current.nextSetBit(node + 1)) {
            if (nodes.get(node).characters.get(character)) {
                reach(nodes.get(node).next, false, false, reached);
            }
        }
        return waiting(reached);
    }

    /** Whether a text that is not empty matches if it ends here. */
    boolean acceptsAtEnd(BitSet current) {
        BitSet reached = new BitSet();
        current.stream().forEach(node -> reach(node, false, true, reached));
        return reached.get(ACCEPT);
    }

    /** For each character, the first that no part of the pattern tells from it. */
    int[] representatives() {
        Map<List<Boolean>, Integer> firstOfKind = new HashMap<>();
        int[] representatives = new int[ASCII];
        for (int character = 0; character < ASCII; character++) {
            List<Boolean> kind = new ArrayList<>();
            for (BitSet characters : charactersByAtom.values()) {
                kind.add(characters.get(character));
            }
            Integer earlier = firstOfKind.putIfAbsent(kind, character);
            representatives[character] = earlier == null ? character : earlier;
        }
        return representatives;
    }

    /** Whether no match can start after the first character. */
    private boolean isAnchored() {
        return after(new BitSet(), 0).isEmpty();
    }

    private void reach(int index, boolean atStart, boolean atEnd, BitSet reached) {
        if (reached.get(index)) {
            return;
        }
        reached.set(index);
        Node node = nodes.get(index);
        if (node.kind == Kind.CHOICE) {
            reach(node.other, atStart, atEnd, reached);
        }
        if (node.kind == Kind.CHOICE
                || (node.kind == Kind.TEXT_START && atStart)
                || (node.kind == Kind.TEXT_END && atEnd)) {
            reach(node.next, atStart, atEnd, reached);
        }
    }

    private BitSet waiting(BitSet reached) {
        for (int node = reached.nextSetBit(0); node >= 0; node = reached.nextSetBit(node + 1)) {
            reached.set(node, nodes.get(node).kind != Kind.CHOICE && nodes.get(node).kind != Kind.TEXT_START);
        }
        return reached;
    }

    // Each part of the pattern is read as a function that adds its nodes before a given one, and returns their first.

    private IntUnaryOperator alternatives() {
        IntUnaryOperator sequence = IntUnaryOperator.identity();
        while (understood && at < pattern.length() && "|)".indexOf(pattern.charAt(at)) < 0) {
            IntUnaryOperator part = repeated(atom());
            sequence = backward ? sequence.andThen(part) : sequence.compose(part);
        }
        if (!pattern.startsWith("|", at)) {
            return sequence;
        }
        at++;
        IntUnaryOperator first = sequence;
        IntUnaryOperator others = alternatives();
        return next -> add(new Node(Kind.CHOICE, first.applyAsInt(next), others.applyAsInt(next)));
    }

    private IntUnaryOperator repeated(IntUnaryOperator part) {
        MatchResult repeat = take(REPEAT);
        if (repeat == null) {
            return part;
        }
        String sign = repeat.group(1);
        int least = sign != null ? (sign.equals("+") ? 1 : 0) : Integer.parseInt(repeat.group(2));
        boolean endless = sign != null ? !sign.equals("?") : ",".equals(repeat.group(3));
        int most = sign != null ? 1 : repeat.group(4) == null ? least : Integer.parseInt(repeat.group(4));
        return next -> {
            int first = endless ? loop(part, next) : next;
            for (int i = least; !endless && i < most; i++) {
                first = add(new Node(Kind.CHOICE, part.applyAsInt(first), next));
            }
            for (int i = 0; i < least; i++) {
                first = part.applyAsInt(first);
            }
            return first;
        };
    }

    private int loop(IntUnaryOperator part, int next) {
        int choice = add(new Node(Kind.CHOICE, next, next));
        nodes.set(choice, new Node(Kind.CHOICE, part.applyAsInt(choice), next));
        return choice;
    }

    private IntUnaryOperator atom() {
        if (take(GROUP) != null) {
            IntUnaryOperator inside = alternatives();
            at++;
            return inside;
        }
        int from = at;
        char first = pattern.charAt(at);
        at = first == '[' ? RegexLimits.endOfClass(pattern, at) : pattern.offsetByCodePoints(at, first == '\\' ? 2 : 1);
        String atom = pattern.substring(from, Math.min(at, pattern.length()));
        if (first == '^' || first == '$') {
            understood &= (options & MULTILINE) == 0;
            return next -> add(new Node((first == '^') != backward ? Kind.TEXT_START : Kind.TEXT_END, next, next));
        }
        understood &= isOneCharacter(atom);
        BitSet characters = understood ? charactersByAtom.computeIfAbsent(atom, this::charactersOf) : new BitSet();
        return next -> add(new Node(Kind.CHARACTER, next, next, characters));
    }

    private static boolean isOneCharacter(String atom) {
        return switch (atom.charAt(0)) {
            case '(', '{', '*', '+', '?' -> false;
            case '\\' -> !Character.isLetterOrDigit(atom.charAt(1)) || CLASS_ESCAPES.indexOf(atom.charAt(1)) >= 0;
            // A range that ends in a bracket can be taken for the start of a named class.
            case '[' -> !atom.contains("-[");
            default -> true;
        };
    }

    private BitSet charactersOf(String atom) {
        var matcher =
                com.google.re2j.Pattern.compile(leadingFlags + atom, options).matcher("");
        BitSet characters = new BitSet(ASCII);
        for (int character = 0; character < ASCII; character++) {
            characters.set(
                    character, matcher.reset(Character.toString(character)).matches());
        }
        return characters;
    }

    private @Nullable MatchResult take(Pattern token) {
        Matcher matcher = token.matcher(pattern).region(Math.min(at, pattern.length()), pattern.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }

    private int add(Node node) {
        nodes.add(node);
        return nodes.size() - 1;
    }
}
