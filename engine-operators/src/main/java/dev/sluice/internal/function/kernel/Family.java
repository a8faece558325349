package dev.sluice.internal.function.kernel;

import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Related functions, and one section of the reference. Entries may share a name, within a family or across them: the
 * first that takes the arguments is called. Filled by one thread, then only read.
 */
public final class Family {
    private final String title;
    private final List<Entry> entries = new ArrayList<>();

    /** One form of a function. The texts are Markdown, apart from the signature. */
    public record Entry(String name, String signature, String result, String description, Definition definition) {}

    public Family(String title) {
        this.title = title;
    }

    /** Adds a function that chooses its own types, with a signature such as {@code abs(x number)}. */
    public Family add(String signature, String result, String description, Definition definition) {
        entries.add(new Entry(nameIn(signature), signature, result, description, definition));
        return this;
    }

    /** Adds a function of fixed types, with a call that names its parameters, such as {@code left(text, n)}. */
    public Family add(String call, List<Type> parameters, Type result, String description, Kernel kernel) {
        String[] names =
                call.substring(call.indexOf('(') + 1, call.length() - 1).split(", ", -1);
        StringJoiner signature = new StringJoiner(", ", nameIn(call) + "(", ")");
        for (int i = 0; i < parameters.size(); i++) {
            signature.add(names[i] + " " + parameters.get(i));
        }
        return add(signature.toString(), result.toString(), description, Definition.of(parameters, result, kernel));
    }

    /** Adds another name for every form of a function that this family has so far. */
    public Family alias(String alias, String name) {
        for (Entry entry : List.copyOf(entries)) {
            if (entry.name.equals(name)) {
                String signature = alias + entry.signature.substring(name.length());
                add(signature, entry.result, "The same as `" + name + "`.", entry.definition);
            }
        }
        return this;
    }

    public String title() {
        return title;
    }

    public List<Entry> entries() {
        return List.copyOf(entries);
    }

    private static String nameIn(String call) {
        return call.substring(0, call.indexOf('('));
    }
}
