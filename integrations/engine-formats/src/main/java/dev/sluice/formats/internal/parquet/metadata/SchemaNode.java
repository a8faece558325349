package dev.sluice.formats.internal.parquet.metadata;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;

import dev.sluice.error.SluiceException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** An element of the footer's schema, with the elements below it. */
record SchemaNode(SchemaElement element, List<SchemaNode> children) {
    /** A repeated group is both a list and a struct, and the engine's types nest 100 deep. */
    private static final int MAX_DEPTH = 50;

    private static final int MAX_ELEMENTS = 200_000;

    /** The root of a schema that is listed depth first. */
    static SchemaNode tree(List<SchemaElement> elements) {
        if (elements.size() > MAX_ELEMENTS) {
            throw new SluiceException(
                    UNSUPPORTED_FILE,
                    "the schema has " + elements.size() + " elements, and the limit is " + MAX_ELEMENTS);
        }
        Iterator<SchemaElement> remaining = elements.iterator();
        SchemaNode root = next(remaining, 0);
        if (remaining.hasNext()) {
            throw new SluiceException(MALFORMED_FILE, "the schema has elements outside its root");
        }
        return root;
    }

    private static SchemaNode next(Iterator<SchemaElement> remaining, int depth) {
        if (depth > MAX_DEPTH) {
            throw new SluiceException(
                    UNSUPPORTED_FILE, "the schema nests deeper than the limit of " + MAX_DEPTH + " levels");
        }
        if (!remaining.hasNext()) {
            throw new SluiceException(MALFORMED_FILE, "the schema ends within a group");
        }
        SchemaElement element = remaining.next();
        if (element.num_children < 0 || (depth > 0 && !element.isSetRepetition_type())) {
            throw new SluiceException(MALFORMED_FILE, "the schema's element \"" + element.name + "\" is incomplete");
        }
        List<SchemaNode> children = new ArrayList<>();
        for (int i = 0; i < element.num_children; i++) {
            children.add(next(remaining, depth + 1));
        }
        return new SchemaNode(element, children);
    }

    String name() {
        return element.name;
    }

    SchemaNode child(int index) {
        return children.get(index);
    }

    boolean isLeaf() {
        return children.isEmpty() && element.isSetType();
    }

    boolean isOptional() {
        return element.repetition_type == FieldRepetitionType.OPTIONAL;
    }

    boolean isRepeated() {
        return element.repetition_type == FieldRepetitionType.REPEATED;
    }

    boolean isList() {
        boolean annotated = element.converted_type == ConvertedType.LIST
                || (element.isSetLogicalType() && element.logicalType.isSetLIST());
        return annotated && hasOneRepeatedChild();
    }

    /** Some writers put MAP_KEY_VALUE where MAP belongs. */
    boolean isMap() {
        boolean annotated = element.converted_type == ConvertedType.MAP
                || element.converted_type == ConvertedType.MAP_KEY_VALUE
                || (element.isSetLogicalType() && element.logicalType.isSetMAP());
        return annotated
                && hasOneRepeatedChild()
                && !child(0).children.isEmpty()
                && child(0).children.size() <= 2;
    }

    /** Whether this list's repeated child is itself the element, as older writers have it, and not a wrapper around it. */
    boolean isTwoLevelList() {
        SchemaNode repeated = child(0);
        return repeated.children.size() != 1
                || repeated.child(0).isRepeated()
                || repeated.name().equals("array")
                || repeated.name().equals(name() + "_tuple");
    }

    private boolean hasOneRepeatedChild() {
        return children.size() == 1 && child(0).isRepeated();
    }
}
