package dev.sluice.formats.internal.parquet.metadata;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.table.ColumnNames;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** A file's columns, and how each is stored. A group with no leaf below it holds nothing, and is left out. Immutable. */
final class Schema {
    /** Paths are for messages, and a long name above many leaves must not be copied for each. */
    private static final int MAX_PATH = 200;

    private final List<Field.Leaf> leaves = new ArrayList<>();
    private final List<LeafType.Order> orders = new ArrayList<>();
    private final Members columns;

    /** The fields of a struct or of the root. */
    private record Members(RowType type, List<Field> fields) {}

    /** The levels at which a node is present. */
    private record Place(String path, int definition, int repetition) {
        Place enter(SchemaNode node) {
            String entered = path.isEmpty() ? node.name() : path + "." + node.name();
            return new Place(
                    entered.substring(0, Math.min(entered.length(), MAX_PATH)),
                    definition + (node.isOptional() || node.isRepeated() ? 1 : 0),
                    repetition + (node.isRepeated() ? 1 : 0));
        }
    }

    Schema(List<SchemaElement> elements) {
        columns = members(SchemaNode.tree(elements), new Place("", 0, 0));
    }

    private Schema(Schema stored, RowType wanted, UnaryOperator<String> storedName) {
        leaves.addAll(stored.leaves);
        orders.addAll(stored.orders);
        List<Field> fields = new ArrayList<>();
        for (String name : wanted.names()) {
            String column = storedName.apply(name);
            Field field = Widening.of(column, stored.field(column), wanted.type(name));
            if (field instanceof Field.Leaf leaf) {
                leaves.set(leaf.index(), leaf);
            }
            fields.add(field);
        }
        columns = new Members(wanted, List.copyOf(fields));
    }

    /** Some of these columns, each at most once, under other names and perhaps of wider types. */
    Schema as(RowType wanted, UnaryOperator<String> storedName) {
        return new Schema(this, wanted, storedName);
    }

    RowType rowType() {
        return columns.type;
    }

    Field field(String column) {
        return columns.fields.get(columns.type.indexOf(column));
    }

    /** In the order of a row group's chunks. */
    List<Field.Leaf> leaves() {
        return leaves;
    }

    LeafType.Order order(Field.Leaf leaf) {
        return orders.get(leaf.index());
    }

    private Members members(SchemaNode group, Place place) {
        List<String> names = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (SchemaNode child : group.children()) {
            Field field = field(child, place);
            if (field != null) {
                names.add(child.name());
                fields.add(field);
            }
        }
        return new Members(
                RowType.of(
                        ColumnNames.distinct(names, 1),
                        fields.stream().map(Field::type).toList()),
                List.copyOf(fields));
    }

    /** A repeated node outside a list or map is a list that is never null, of elements that are never null. */
    private @Nullable Field field(SchemaNode node, Place parent) {
        Place place = parent.enter(node);
        Field value = value(node, place);
        return node.isRepeated() ? list(place, value) : value;
    }

    /** One occurrence of a node, whatever its repetition. */
    private @Nullable Field value(SchemaNode node, Place place) {
        if (node.isLeaf()) {
            return leaf(node.element(), place);
        }
        if (node.isList()) {
            SchemaNode repeated = node.child(0);
            Place inside = place.enter(repeated);
            return list(inside, node.isTwoLevelList() ? value(repeated, inside) : field(repeated.child(0), inside));
        }
        if (node.isMap()) {
            return map(node.child(0), place.enter(node.child(0)));
        }
        Members members = members(node, place);
        return members.fields.isEmpty()
                ? null
                : new Field.Struct(Type.struct(members.type), place.definition, members.fields);
    }

    private static @Nullable Field list(Place inside, @Nullable Field element) {
        return element == null
                ? null
                : new Field.Repeated(Type.list(element.type()), inside.definition - 1, inside.repetition, element);
    }

    private Field map(SchemaNode entries, Place inside) {
        Field key = field(entries.child(0), inside);
        if (key == null) {
            throw new SluiceException(MALFORMED_FILE, "the map \"" + inside.path + "\" has no keys");
        }
        Field stored = entries.children().size() == 2 ? field(entries.child(1), inside) : null;
        Field value = stored != null ? stored : new Field.Absent(Type.INTEGER, inside.definition + 1);
        Type type = Type.map(key.type(), value.type());
        Field entry = new Field.Struct(type.element(), inside.definition, List.of(key, value));
        return new Field.Repeated(type, inside.definition - 1, inside.repetition, entry);
    }

    private Field leaf(SchemaElement element, Place place) {
        LeafType type = LeafType.of(element);
        Field.Leaf leaf = new Field.Leaf(
                type.type(),
                place.definition,
                place.repetition,
                place.path,
                leaves.size(),
                element.type,
                element.type_length,
                type.conversion());
        leaves.add(leaf);
        orders.add(type.order());
        return leaf;
    }
}
