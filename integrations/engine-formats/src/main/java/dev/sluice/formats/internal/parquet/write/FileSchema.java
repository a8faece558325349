package dev.sluice.formats.internal.parquet.write;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_TYPE;
import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;

import dev.sluice.error.SluiceException;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.SchemaElement;

/** A row type in Parquet's terms. Lists and maps have the standard three levels, and all but a map's keys may be null. */
final class FileSchema {
    /**
     * A column, or a part of one.
     *
     * @param definition the level at which it is not null
     * @param repetition the level of the innermost list or map around it
     * @param leaf the number of its first leaf
     * @param parts a struct's fields, or the element of a list or map
     */
    record Node(Type type, int definition, int repetition, int leaf, List<Node> parts) {}

    private record Place(List<String> path, int definition, int repetition) {
        Place enter(String name, FieldRepetitionType kind) {
            return new Place(
                    Stream.concat(path.stream(), Stream.of(name)).toList(),
                    definition + (kind == REQUIRED ? 0 : 1),
                    repetition + (kind == REPEATED ? 1 : 0));
        }
    }

    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<Leaf> leaves = new ArrayList<>();
    private final List<Node> columns;

    FileSchema(RowType type) {
        elements.add(new SchemaElement("schema").setNum_children(type.size()));
        columns = addFields(type, new Place(List.of(), 0, 0), OPTIONAL);
    }

    List<SchemaElement> elements() {
        return elements;
    }

    List<Leaf> leaves() {
        return leaves;
    }

    List<Node> columns() {
        return columns;
    }

    private List<Node> addFields(RowType fields, Place parent, FieldRepetitionType first) {
        if (fields.size() == 0) {
            throw new SluiceException(
                    UNSUPPORTED_TYPE,
                    parent.path.isEmpty()
                            ? "Parquet cannot hold rows without columns"
                            : "Parquet cannot hold \"" + String.join(".", parent.path) + "\", a struct without fields");
        }
        List<Node> nodes = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            nodes.add(add(fields.name(i), fields.type(i), parent, i == 0 ? first : OPTIONAL));
        }
        return nodes;
    }

    private Node add(String name, Type type, Place parent, FieldRepetitionType kind) {
        Place place = parent.enter(name, kind);
        SchemaElement element = new SchemaElement(name).setRepetition_type(kind);
        elements.add(element);
        int firstLeaf = leaves.size();
        List<Node> parts = switch (type.kind()) {
            case STRUCT -> {
                element.setNum_children(type.fields().size());
                // A map's entries are the one repeated struct, and their first field is the key.
                yield addFields(type.fields(), place, kind == REPEATED ? REQUIRED : OPTIONAL);
            }
            case LIST -> {
                Leaf.annotate(element.setNum_children(1), ConvertedType.LIST, LogicalType.LIST(new ListType()));
                elements.add(
                        new SchemaElement("list").setRepetition_type(REPEATED).setNum_children(1));
                yield List.of(add("element", type.element(), place.enter("list", REPEATED), OPTIONAL));
            }
            case MAP -> {
                Leaf.annotate(element.setNum_children(1), ConvertedType.MAP, LogicalType.MAP(new MapType()));
                yield List.of(add("key_value", type.element(), place, REPEATED));
            }
            default -> {
                Leaf leaf = new Leaf(type, place.path, place.definition, place.repetition);
                leaf.describe(element);
                leaves.add(leaf);
                yield List.of();
            }
        };
        return new Node(type, place.definition, place.repetition, firstLeaf, parts);
    }
}
