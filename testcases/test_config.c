/* Reading Kconfig files and makefiles, searching for options, and cutting changes down to data. */
#include "config/conditions.h"
#include "config/declarative.h"
#include "config/search.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const char KCONFIG[] =
    "source \"arch/$(SRCARCH)/Kconfig\"\n"
    "config EXPERT\n\tbool \"Expert\"\n"
    "config SWAP\n\tbool \"Swap\" if EXPERT\n\tdefault y\n"
    "\thelp\n\t  Say Y.\n\n\t  depends on NOTHING\n"
    "config LIBRARY\n\tbool\n"
    "config NODES\n\tbool \"Nodes\"\n"
    "config BALANCE\n\tbool \"Balance\"\n\tselect NODES\n"
    "menuconfig BUS\n\ttristate \"Bus\" # a comment\n"
    "if BUS\n"
    "config CARD\n\ttristate \"Card\"\n\tdepends on WIDE && \\\n\t\t!BROKEN\n"
    "\tselect LIBRARY if SWAP\n"
    "endif\n"
    "config NEW_COMPILER\n\tdef_bool $(cc-option,-fnew)\n"
    "config FANCY\n\tbool \"Fancy\"\n\tdepends on NEW_COMPILER\n"
    "config HIDDEN\n\tbool\nconfig TEXT=\"evil\"\n\tbool \"x\"\n\tselect HIDDEN\n"
    "config OTHER_CARD\n\tbool \"Other\"\n\tdepends on OTHER_ARCH\n";
static const char ARCH_KCONFIG[] =
    "config WIDE\n\tbool \"Wide\"\n"
    "choice\n\tprompt \"Pages\"\n"
    "config SMALL\n\tbool \"Small\"\nconfig LARGE\n\tbool \"Large\"\n"
    "endchoice\n"
    "config LEVELS\n\tint\n\tdefault 3 if LARGE\n\tdefault 4\n";
static const char START[] =
    "CONFIG_WIDE=y\nCONFIG_SMALL=y\n# CONFIG_LARGE is not set\nCONFIG_LEVELS=4\n"
    "# CONFIG_EXPERT is not set\nCONFIG_SWAP=y\nCONFIG_NODES=y\n"
    "CONFIG_BALANCE=y\n# CONFIG_BUS is not set\n";

static const char *const FILES[][2] = {
    {"Kconfig", KCONFIG},
    {"arch/toy/Kconfig", ARCH_KCONFIG},
    {"Kbuild", "obj-y += mm/\nobj-$(CONFIG_BUS) += bus/\n"},
    {"mm/Makefile", "paged-y := flat.o\npaged-$(CONFIG_SWAP) := paging.o \\\n\tswap.o\n"
                    "obj-y := core.o init_$(BITS).o $(paged-y)\n"
                    "ifeq ($(CONFIG_NODES),y)\nobj-y += nodes.o\nelse\nobj-y += single.o\nendif\n"},
    {"mm/core.c", "#ifdef CONFIG_LARGE\n#include \"large.h\"\n#endif\n"},
    {"bus/Makefile", "card-y := parts/main.o\ncard-$(CONFIG_NODES) += near.o\n"
                     "obj-$(CONFIG_CARD) += card.o\n"}};

static int write_tree(void **state)
{
    g_autofree char *root = g_dir_make_tmp("pteflow-config-XXXXXX", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        const char *path = intern_printf("%s/%s", root, FILES[i][0]);
        g_mkdir_with_parents(parent_folder(path), 0700);
        g_file_set_contents(path, FILES[i][1], -1, NULL);
    }
    *state = tree_new(g_intern_string(root), NULL);
    return 0;
}

static int delete_tree(void **state)
{
    remove_tree(((Tree *)*state)->root);
    tree_free(*state);
    return 0;
}

/* The sorted changes for the first condition and, if it fits with that, the second. */
static const char *changes_for(const Tree *tree, const char *first, const char *second)
{
    g_autoptr(Kconfig) kconfig = kconfig_read(tree, "toy");
    g_autoptr(Settings) start = settings_read(START);
    g_autoptr(GPtrArray) fixed = g_ptr_array_new(), changes = g_ptr_array_new();
    g_ptr_array_add(fixed, "WIDE");
    g_autoptr(Search) search = search_new(kconfig, start, fixed);
    if (!search_take(search, first))
        return "impossible";
    const char *text = search_take(search, second) ? "" : "(alone)";
    g_autoptr(GArray) choices = search_propose(search);
    for (unsigned i = 0; i < choices->len; i++) {
        const Choice *choice = &g_array_index(choices, Choice, i);
        if (choice->is_change)
            g_ptr_array_add(
                changes, (void *)intern_printf("%s=%c", choice->name, choice->is_on ? 'y' : 'n'));
    }
    g_ptr_array_sort(changes, compare_strings);
    EACH (const char, change, changes)
        text = join_text(text, " ", change);
    return text;
}

static void test_search(void **state)
{
    static const char *const CASES[][3] = {
        {"CONFIG_SWAP", "1", ""},
        {"CONFIG_CARD", "1", "BUS=y CARD=y"},
        {"CONFIG_LIBRARY", "1", "BUS=y CARD=y"},
        {"!CONFIG_SWAP", "1", "EXPERT=y SWAP=n"},
        {"!CONFIG_NODES", "1", "BALANCE=n NODES=n"},
        {"CONFIG_LEVELS < 4", "1", "LARGE=y SMALL=n"},
        {"CONFIG_CARD", "!CONFIG_BALANCE", "BALANCE=n BUS=y CARD=y"},
        {"CONFIG_LIBRARY", "!CONFIG_SWAP", "(alone) BUS=y CARD=y"},
        {"HAS_FEATURE", "!HAS_FEATURE", "(alone)"},
        {"CONFIG_FANCY", "1", "impossible"},
        {"CONFIG_HIDDEN", "1", "impossible"},
        {"CONFIG_OTHER_CARD", "1", "impossible"},
        {"!CONFIG_WIDE", "1", "impossible"},
        {"CONFIG_SMALL && CONFIG_LARGE", "1", "impossible"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_string_equal(changes_for(*state, CASES[i][0], CASES[i][1]), CASES[i][2]);
}

static void test_files(void **state)
{
    static const char *const CASES[][2] = {{"mm/core.c", ""},
                                           {"mm/init_64.c", ""},
                                           {"mm/init_32.c", "impossible"},
                                           {"mm/swap.c", ""},
                                           {"mm/flat.c", "EXPERT=y SWAP=n"},
                                           {"mm/nodes.c", ""},
                                           {"mm/single.c", "BALANCE=n NODES=n"},
                                           {"mm/large.h", "LARGE=y SMALL=n"},
                                           {"bus/near.c", "BUS=y CARD=y"},
                                           {"bus/parts/main.c", "BUS=y CARD=y"},
                                           {"bus/unlisted.c", "BUS=y"}};
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    g_ptr_array_add(variables, "BITS=64");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_string_equal(
            changes_for(*state, file_condition(*state, CASES[i][0], variables), "1"), CASES[i][1]);
}

static bool is_line_off(const char *code)
{
    g_autoptr(Settings) settings = settings_read("CONFIG_ON=y\nCONFIG_PART=m\nCONFIG_LEVELS=4\n");
    g_autoptr(GPtrArray) conditionals = find_conditionals(code);
    const char *line = (const char *)memrchr(code, '\n', strlen(code)) + 1;
    return is_ruled_out(
        settings, both_conditions(nested_condition(code, arm_around(conditionals, UINT_MAX - 1)),
                                  branch_condition(code, line)));
}

static void test_lines(G_GNUC_UNUSED void **state)
{
    static const char *const OFF[] = {"#if 0\nx",
                                      "#ifndef CONFIG_ON\nx",
                                      "#ifdef CONFIG_PART\nx",
                                      "#if defined(CONFIG_ON) && \\\n defined CONFIG_OFF\nx",
                                      "#if CONFIG_LEVELS > 4\nx",
                                      "#ifdef CONFIG_ON\n#elif ANY\nx",
                                      "#ifdef CONFIG_OFF\n#if A + B\nx",
                                      "{\n\tif (a && IS_ENABLED(CONFIG_OFF)) {\n\t\tf();\n\t\tx",
                                      "{\n\tif (!IS_ENABLED(CONFIG_OFF) || a)\n\t\treturn;\n\tx"};
    static const char *const ON[] = {"#if IS_ENABLED(CONFIG_PART)\nx",
                                     "#if CONFIG_LEVELS > 3\nx",
                                     "#ifdef ANY\nx",
                                     "#if defined(CONFIG_OFF) || has(ANY)\nx",
                                     "#if defined(CONFIG_OFF) + 1\nx",
                                     "#ifdef CONFIG_OFF\n#else\nx",
                                     "{\n\tif (a || IS_ENABLED(CONFIG_OFF))\n\t\tx",
                                     "{\n\tif (IS_ENABLED(CONFIG_OFF))\n\t\tf();\n\tx",
                                     "{\n\tif (IS_ENABLED(CONFIG_OFF))\n\t\tf();\n\telse\n\t\tx"};
    for (size_t i = 0; i < G_N_ELEMENTS(OFF); i++)
        assert_string_equal(is_line_off(OFF[i]) ? "off" : OFF[i], "off");
    for (size_t i = 0; i < G_N_ELEMENTS(ON); i++)
        assert_string_equal(is_line_off(ON[i]) ? ON[i] : "on", "on");
}

static void assert_cut(const char *path, const char *trusted, const char *changed, const char *kept,
                       unsigned refusals)
{
    g_autoptr(GArray) refused = g_array_new(false, false, sizeof(unsigned));
    g_autofree char *text = declarative_part(path, trusted, changed, refused);
    assert_string_equal(text, kept);
    assert_int_equal(refused->len, refusals);
}

static void test_kconfig_as_data(G_GNUC_UNUSED void **state)
{
    const char *own = "config A\n\tdef_bool $(success,own)\n\thelp\n\t  $(shell,example)\n";
    assert_cut("Kconfig", own, own, "config A\ndef_bool $(success,own)\n", 0);
    assert_cut("Kconfig", "", "config B\r\n\tbool \"B\" # $(shell,x)\r\nsource \"b/Kconfig\"\r\n",
               "config B\nbool \"B\"\nsource \"b/Kconfig\"\n", 0);
    assert_cut("Kconfig", "", "def_bool $(shell,touch x)\n", "def_bool y\n", 1);
    static const char *const REFUSED[] = {"$(shell,example)\n",    "CC := ./evil\n",
                                          "default := ./evil\n",   "source \"b/evil.h\"\n",
                                          "source \"/Kconfig\"\n", "source \"../Kconfig\"\n",
                                          "bool \"$(shell,x\"\n",  "option env=\"TOKEN\"\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(REFUSED); i++)
        assert_cut("Kconfig", own, REFUSED[i], "\n", 1);
}

static void test_makefile_as_data(G_GNUC_UNUSED void **state)
{
    const char *plain =
        "ifdef CONFIG_A\nobj-$(CONFIG_B) += b.o sub/\nendif\nccflags-y += -DB=1 -I$(src)\n";
    assert_cut("Makefile", "obj-y += a.o\n", plain, plain, 0);
    static const char *const REFUSED[] = {"obj-y += $(shell touch x)\n",
                                          "obj-y += a.o \\\n\t$(shell touch x)\n",
                                          "obj-$(shell touch x) += a.o\n",
                                          "obj-y != touch x\n",
                                          "obj-y += ../tools/\n",
                                          "obj-y += a.o; touch x\n",
                                          "hostprogs-y += a.o\n",
                                          "ccflags-y += -fplugin=./x.so\n",
                                          "ccflags-y += -I/home\n",
                                          "CC := ./x\n",
                                          "include x.h\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(REFUSED); i++)
        assert_cut("Makefile", "", REFUSED[i], "", 1);
    assert_cut("Makefile", "", "ifeq ($(shell touch x),)\nobj-y += a.o\nendif\n",
               "ifeq (y,y)\nobj-y += a.o\nendif\n", 1);
    /* What the base does stays as it is: not changed, removed, added to or made conditional. */
    const char *own = "OUT := safe\nx.h:\n\trm -r $(OUT)/\n";
    assert_cut("Makefile", own, "x.h:\n\trm -r $(OUT)/\n", own, 1);
    assert_cut("Makefile", own, "OUT := safe\nx.h:\n\ttouch x\n\trm -r $(OUT)/\n", own, 1);
    assert_cut("Makefile", own, "ifdef CONFIG_OFF\nOUT := safe\nendif\nx.h:\n\trm -r $(OUT)/\n",
               "ifdef CONFIG_OFF\nendif\nOUT := safe\nx.h:\n\trm -r $(OUT)/\n", 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_search), cmocka_unit_test(test_files), cmocka_unit_test(test_lines),
        cmocka_unit_test(test_kconfig_as_data), cmocka_unit_test(test_makefile_as_data)};
    return cmocka_run_group_tests(tests, write_tree, delete_tree);
}
