/* A unit on disk: a header, then each table padded to eight bytes. */
#include "ir/ir.h"

#include "base/cache.h"

typedef struct {
    Digest digest; /* of all that follows it */
    uint64_t pointer_width, interface;
#define TABLE(Type, name) uint32_t name;
    IR_TABLES(TABLE)
#undef TABLE
} Header;

static size_t padded(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

static Digest content_digest(const char *bytes, size_t size)
{
    return digest_bytes(sizeof(IrInstr), bytes + sizeof(Digest), size - sizeof(Digest));
}

IrBuilder *ir_builder_new(void)
{
    IrBuilder *builder = g_new0(IrBuilder, 1);
    builder->string_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
#define TABLE(Type, name) builder->name = g_array_new(false, true, sizeof(Type));
    IR_TABLES(TABLE)
#undef TABLE
    ir_add_string(builder, "");
    return builder;
}

void ir_builder_free(IrBuilder *builder)
{
    g_hash_table_unref(builder->string_ids);
#define TABLE(Type, name) g_array_unref(builder->name);
    IR_TABLES(TABLE)
#undef TABLE
    g_free(builder);
}

IrString ir_add_string(IrBuilder *builder, const char *text)
{
    void *known = NULL;
    if (g_hash_table_lookup_extended(builder->string_ids, text, NULL, &known))
        return GPOINTER_TO_UINT(known);
    IrString id = builder->string_offsets->len;
    g_array_append_val(builder->string_offsets, builder->text->len);
    g_array_append_vals(builder->text, text, (unsigned)strlen(text) + 1);
    g_hash_table_insert(builder->string_ids, g_strdup(text), GUINT_TO_POINTER(id));
    return id;
}

static void append_table(GString *bytes, const void *items, size_t size)
{
    g_string_append_len(bytes, items, (gssize)size);
    while (bytes->len != padded(bytes->len))
        g_string_append_c(bytes, '\0');
}

bool ir_write(const IrBuilder *builder, const char *path, GError **error)
{
    Header header = {.pointer_width = builder->pointer_width, .interface = builder->interface};
#define TABLE(Type, name) header.name = builder->name->len;
    IR_TABLES(TABLE)
#undef TABLE
    g_autoptr(GString) bytes = g_string_new(NULL);
    append_table(bytes, &header, sizeof header);
#define TABLE(Type, name) append_table(bytes, builder->name->data, sizeof(Type) * header.name);
    IR_TABLES(TABLE)
#undef TABLE
    ((Header *)bytes->str)->digest = content_digest(bytes->str, bytes->len);
    return g_file_set_contents_full(path, bytes->str, (gssize)bytes->len, G_FILE_SET_CONTENTS_NONE,
                                    0600, error);
}

IrUnit *ir_open(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return NULL;
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    const Header *header = (const Header *)bytes;
    if (size < sizeof *header || header->digest != content_digest(bytes, size)) {
        fail(error, "%s is damaged", path);
        return NULL;
    }
    IrUnit *unit = g_new(IrUnit, 1);
    unit->file = g_steal_pointer(&file);
    unit->pointer_width = (unsigned)header->pointer_width;
    unit->interface = header->interface;
    size_t offset = padded(sizeof *header);
#define TABLE(Type, name)                                                                          \
    unit->name = (const Type *)(bytes + offset);                                                   \
    unit->name##_count = header->name;                                                             \
    offset += padded(sizeof(Type) * header->name);
    IR_TABLES(TABLE)
#undef TABLE
    g_assert(offset == size);
    return unit;
}

void ir_close(IrUnit *unit)
{
    g_mapped_file_unref(unit->file);
    g_free(unit);
}
