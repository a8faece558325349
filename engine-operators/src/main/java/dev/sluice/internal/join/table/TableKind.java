package dev.sluice.internal.join.table;

/** How a table finds its keys. An operator's stats count the tables of each kind under its label. */
public enum TableKind {
    ARRAY("arrayTables"),
    RANKED_BITMAP("bitmapTables"),
    WORD_HASH("wordHashTables"),
    GENERAL_HASH("generalHashTables");

    private final String label;

    TableKind(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
