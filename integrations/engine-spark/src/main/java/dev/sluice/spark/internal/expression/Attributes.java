package dev.sluice.spark.internal.expression;

import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Names the column that holds each of Spark's attributes. */
public final class Attributes {
    private Attributes() {}

    /** Spark tells attributes apart by their ids alone: one may be spelled in several ways, and two in the same way. */
    public static String name(Attribute attribute) {
        return "#" + attribute.exprId().id();
    }

    /** An attribute that is given twice is one column, at the place of the first. */
    public static RowType rowType(Seq<Attribute> attributes) {
        Map<String, Type> columns = new LinkedHashMap<>();
        for (Attribute attribute : CollectionConverters.asJava(attributes)) {
            columns.put(name(attribute), SparkTypes.of(attribute.dataType()));
        }
        return RowType.of(List.copyOf(columns.keySet()), List.copyOf(columns.values()));
    }
}
