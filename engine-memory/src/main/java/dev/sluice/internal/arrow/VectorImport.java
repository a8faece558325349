package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.ArrayBuilder;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.Bits;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Lanes;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Offsets;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.IdentityHashMap;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.complex.LargeListViewVector;
import org.apache.arrow.vector.complex.ListViewVector;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Imports runs of the vectors of one root, walking down through nested and encoded ones. One thread. */
final class VectorImport implements AutoCloseable {
    private final Pool pool;
    private final @Nullable DictionaryProvider provider;
    private final ForeignBuffers buffers;

    /** The copied dictionary of each encoded vector, which all of its runs share. */
    private final IdentityHashMap<FieldVector, Entries> dictionaries = new IdentityHashMap<>();

    /** All the elements of each vector of list views, since any of its runs may point at any of them. */
    private final IdentityHashMap<FieldVector, FlatVector> viewed = new IdentityHashMap<>();

    /** The first {@code count} of {@code values} came from Arrow; one more, if it is there, is null. */
    private record Entries(FlatVector values, int count) {}

    VectorImport(Pool pool, @Nullable DictionaryProvider provider) {
        this.pool = pool;
        this.provider = provider;
        this.buffers = new ForeignBuffers(pool);
    }

    /** A flat or dictionary vector. */
    Vector column(FieldVector vector, Type type, int from, int count) {
        try (Buffer validity = validity(vector, from, count, null)) {
            return read(new Run(buffers, vector, type, from, count, validity), false);
        }
    }

    @Override
    public void close() {
        dictionaries.values().forEach(entries -> entries.values.close());
        viewed.values().forEach(FlatVector::close);
        buffers.close();
    }

    /** A vector inside another, which is null wherever the bitmap {@code outer} says so too. */
    private FlatVector nested(FieldVector vector, Type type, int from, int count, @Nullable Buffer outer) {
        try (Buffer validity = validity(vector, from, count, outer);
                Vector values = read(new Run(buffers, vector, type, from, count, validity), true)) {
            return Vectors.flatten(pool, values);
        }
    }

    private @Nullable Buffer validity(FieldVector vector, int from, int count, @Nullable Buffer outer) {
        if (vector.getValueCount() < (long) from + count) {
            throw new SluiceException(
                    MALFORMED_VECTOR,
                    "a vector has " + vector.getValueCount() + " values where " + ((long) from + count)
                            + " are needed. Was it closed or cleared, or its count never set?");
        }
        if (vector instanceof NullVector) {
            return count == 0 ? null : pool.allocateZeroed(Bits.bytesFor(count));
        }
        return Bitmaps.copy(pool, ownValidity(vector, from + count), from, count, outer == null ? 0 : outer.address());
    }

    private long ownValidity(FieldVector vector, int rows) {
        return vector instanceof RunEndEncodedVector
                ? 0
                : buffers.get(vector.getValidityBuffer(), Bits.bytesFor(rows), "validity")
                        .address();
    }

    private Vector read(Run run, boolean nested) {
        Field field = run.vector().getField();
        if (field.getDictionary() == null) {
            return readValues(run, nested);
        }
        Entries entries = entries(run, ArrowTypes.dictionary(field, provider), nested);
        return encoded(run, Codes.ofIndices(run, entries.count), entries);
    }

    private Vector readValues(Run run, boolean nested) {
        ArrowType spelling = run.vector().getField().getType();
        if (Types.getMinorTypeForArrowType(spelling) != run.vector().getMinorType()) {
            throw new SluiceException(
                    MALFORMED_VECTOR, "a " + run.vector().getClass().getSimpleName() + " claims to hold " + spelling);
        }
        return switch (spelling.getTypeID()) {
            case Null -> nulls(run);
            case RunEndEncoded -> runEnds(run, nested);
            case Struct -> struct(run);
            case ListView -> listViews(run, ((ListViewVector) run.vector()).getSizeBuffer(), Integer.BYTES);
            case LargeListView -> listViews(run, ((LargeListViewVector) run.vector()).getSizeBuffer(), Long.BYTES);
            case List, LargeList, FixedSizeList, Map -> lists(run, spelling);
            default ->
                Layout.of(run.type()).isFixed() ? FixedImport.read(run, spelling) : BytesImport.read(run, spelling);
        };
    }

    private Vector nulls(Run run) {
        Buffer zeros = pool.allocateZeroed(run.count());
        return new FixedVector(run.type(), run.count(), run.retainValidity(), zeros, zeros.address(), Byte.BYTES);
    }

    private Vector runEnds(Run run, boolean nested) {
        FieldVector ends = child(run, 0);
        Entries entries = entries(run, child(run, 1), nested);
        if (!(ends.getField().getType() instanceof ArrowType.Int spelling) || !spelling.getIsSigned()) {
            throw new SluiceException(MALFORMED_VECTOR, "run ends must be signed integers");
        }
        try (FlatVector flatEnds = plain(ends, Type.BIGINT)) {
            return encoded(run, Codes.ofRunEnds(run, (FixedVector) flatEnds, entries.count), entries);
        }
    }

    private Vector encoded(Run run, FixedVector codes, Entries entries) {
        if (run.validity() != null && entries.values.size() == entries.count) {
            codes.close();
            throw new SluiceException(MALFORMED_VECTOR, "a vector changed while it was being imported");
        }
        return new DictionaryVector(codes, entries.values.retain());
    }

    /** Has a null entry only where a row may need it, since kernels are faster on a base without nulls. */
    private Entries entries(Run run, FieldVector source, boolean nested) {
        Entries entries = dictionaries.get(run.vector());
        if (entries == null) {
            int rows = run.vector().getValueCount();
            try (FlatVector shared = run.vector() instanceof RunEndEncodedVector
                            ? nested(source, run.type(), 0, source.getValueCount(), null)
                            : plain(source, run.type());
                    VectorBuilder copy = VectorBuilder.of(pool, run.type())) {
                copy.append(shared, Rows.all(shared.size()), shared.size());
                if (nested || Bitmaps.countSet(ownValidity(run.vector(), rows), 0, rows) < rows) {
                    copy.appendNull();
                }
                entries = new Entries(copy.build(), shared.size());
            }
            dictionaries.put(run.vector(), entries);
        }
        return entries;
    }

    /** All of a vector that holds values and not indices, even if its field names a dictionary. */
    private FlatVector plain(FieldVector vector, Type type) {
        int count = vector.getValueCount();
        try (Buffer validity = validity(vector, 0, count, null);
                Vector values = readValues(new Run(buffers, vector, type, 0, count, validity), true)) {
            return Vectors.flatten(pool, values);
        }
    }

    private Vector struct(Run run) {
        RowType types = run.type().fields();
        try (Block fields = Block.make(
                types,
                run.count(),
                index -> nested(child(run, index), types.type(index), run.from(), run.count(), run.validity()))) {
            return RowVector.sharing(fields, run.validity());
        }
    }

    private Vector lists(Run run, ArrowType spelling) {
        Extents extents = Extents.of(run, spelling, child(run, 0).getValueCount());
        try (Buffer offsets = extents.copy(extents.first());
                FlatVector elements = elements(run, (int) extents.first(), (int) extents.last())) {
            if (run.type().kind() == Type.Kind.MAP
                    && ((RowVector) elements).fields().get(0).mayHaveNulls()) {
                throw new SluiceException(MALFORMED_VECTOR, "a map has a null key");
            }
            return new ArrayVector(run.type(), run.count(), run.retainValidity(), offsets.retain(), elements.retain());
        }
    }

    /** Views may overlap and come in any order, so their elements are gathered. */
    private Vector listViews(Run run, ArrowBuf sizeBuffer, int width) {
        long offsets = run.slots(run.vector().getOffsetBuffer(), width, "offset");
        long sizes = run.slots(sizeBuffer, width, "size");
        FlatVector elements = viewedElements(run);
        try (ArrayBuilder lists = new ArrayBuilder(pool, run.type())) {
            for (int row = 0; row < run.count(); row++) {
                if (run.isNull(row)) {
                    lists.appendNull();
                    continue;
                }
                long start = Lanes.get(offsets, width, row);
                long size = Lanes.get(sizes, width, row);
                if (start < 0 || size < 0 || (size > 0 && size > elements.size() - start)) {
                    throw run.malformed(row, "is a view that points outside the elements");
                }
                Offsets.checked(lists.elements().size() + size);
                for (int at = 0; at < size; at++) {
                    lists.elements().append(elements, (int) start + at);
                }
                lists.endList();
            }
            return lists.build();
        }
    }

    /** Borrowed. */
    private FlatVector viewedElements(Run run) {
        FlatVector elements = viewed.get(run.vector());
        if (elements == null) {
            elements = elements(run, 0, child(run, 0).getValueCount());
            viewed.put(run.vector(), elements);
        }
        return elements;
    }

    private FlatVector elements(Run run, int first, int last) {
        return nested(child(run, 0), run.type().element(), first, last - first, null);
    }

    private static FieldVector child(Run run, int index) {
        return run.vector().getChildrenFromFields().get(index);
    }
}
