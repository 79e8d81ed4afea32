#include "report/document.h"

#include "report/display.h"

#include <string.h>

/* What a page holds in \footnotesize: characters across, and rows. */
enum {
    PAGE_CHARACTERS = 132,
    FLOATS_IN_WAITING = 40, /* LaTeX holds 52 */
    PAGE_ROWS = 56,
    COLUMN_GAP = 2,
    CELL_CHARACTERS = 70
};

/* pdfLaTeX stops at a letter that its fonts lack. T1 has Latin-1's, and those that are an accent
 * on an ASCII letter. */
static bool in_t1(gunichar c)
{
    gunichar letter = 0, accent = 0;
    return (c > 0xa0 && c <= 0xff) || c == 0x141 || c == 0x142 ||
           (c < 0x180 && g_unichar_decompose(c, &letter, &accent));
}

void lbvh_latex_escape(GString *out, const char *text)
{
    /* Braces by name, since BibTeX counts escaped ones too. Groups stop ligatures, and keep a
     * row's first character from being an argument of the \\ before it. */
    static const struct {
        gunichar c;
        const char *latex;
    } spellings[] = {
        {'\\', "\\textbackslash{}"},
        {'{', "\\textbraceleft{}"},
        {'}', "\\textbraceright{}"},
        {'~', "\\textasciitilde{}"},
        {'^', "\\textasciicircum{}"},
        {'<', "\\textless{}"},
        {'>', "\\textgreater{}"},
        {'|', "\\textbar{}"},
        {'"', "\\textquotedbl{}"},
        {'`', "\\textasciigrave{}"},
        {'[', "{[}"},
        {'*', "{*}"},
        {0x2013, "--"},
        {0x2014, "---"},
        {0x2020, "\\dag{}"},
        {0x2021, "\\ddag{}"},
        {0x2026, "\\dots{}"},
        {0x2019, "'"},
        {0xd7, "$\\times$"},
        {0xb1, "$\\pm$"},
    };
    for (const char *next = text; *next; next = g_utf8_next_char(next)) {
        gunichar c = g_utf8_get_char(next);
        unsigned i = 0;
        while (i < G_N_ELEMENTS(spellings) && spellings[i].c != c)
            i++;
        if (i < G_N_ELEMENTS(spellings))
            g_string_append(out, spellings[i].latex);
        else if (g_unichar_iscntrl(c))
            g_string_append_c(out, ' ');
        else if (c < 0x80)
            g_string_append_printf(out, "%s%c%s", strchr("#$%&_", *next) ? "\\" : "", *next,
                                   strchr("-,'", *next) && next[1] == *next ? "{}" : "");
        else if (in_t1(c))
            g_string_append_unichar(out, c);
        else
            g_string_append_printf(out, "(U+%04X)", c);
    }
}

static void append_cell(GString *out, const LbvhCell *cell)
{
    g_autofree char *text = lbvh_display_shorten(cell->text, CELL_CHARACTERS);
    g_string_append(out, cell->bold ? "\\textbf{" : "");
    lbvh_latex_escape(out, text);
    g_string_append(out, cell->bold ? "}" : "");
}

/* Ranges of a table's rows and columns. The header and the first column are in every part. */
typedef struct {
    unsigned row, row_end, column, column_end;
} Part;

static void append_row(GString *out, const LbvhTabular *table, unsigned row, Part part)
{
    bool heading = lbvh_tabular_width(table, row) == 1;
    if (heading)
        g_string_append_printf(out, "\\addlinespace\\multicolumn{%u}{@{}l}{\\itshape ",
                               part.column_end - part.column + 1);
    append_cell(out, lbvh_tabular_at(table, row, 0));
    for (unsigned column = part.column; !heading && column < part.column_end; column++) {
        g_string_append(out, " & ");
        append_cell(out, lbvh_tabular_at(table, row, column));
    }
    g_string_append(out, heading ? "} \\\\\n" : " \\\\\n");
}

static GString *tabular_of(const LbvhTabular *table, Part part)
{
    GString *out = g_string_new("% ");
    lbvh_latex_escape(out, table->caption);
    g_string_append(out, "\n\\begin{tabular}{@{}l");
    for (unsigned column = part.column; column < part.column_end; column++)
        g_string_append_c(out, column < table->text_columns ? 'l' : 'r');
    g_string_append(out, "@{}}\n\\toprule\n");
    append_row(out, table, 0, part);
    g_string_append(out, "\\midrule\n");
    unsigned heading = part.row;
    while (heading && lbvh_tabular_width(table, heading) > 1)
        heading--;
    if (heading && heading < part.row)
        append_row(out, table, heading, part);
    for (unsigned row = part.row; row < part.row_end; row++)
        append_row(out, table, row, part);
    return g_string_append(out, "\\bottomrule\n\\end{tabular}%\n");
}

static long column_characters(const LbvhTabular *table, unsigned column)
{
    long widest = 0;
    for (unsigned row = 0; row < table->rows->len; row++)
        if (lbvh_tabular_width(table, row) > 1)
            widest = MAX(widest, g_utf8_strlen(lbvh_tabular_at(table, row, column)->text, -1));
    return MIN(widest, CELL_CHARACTERS) + COLUMN_GAP;
}

static unsigned last_column(const LbvhTabular *table, unsigned first)
{
    long used = column_characters(table, 0) + column_characters(table, first);
    unsigned end = first + 1;
    for (; end < lbvh_tabular_width(table, 0); end++) {
        used += column_characters(table, end);
        if (used > PAGE_CHARACTERS && end >= table->text_columns)
            break;
    }
    return end;
}

/* A page ends before a group that it cannot hold, unless no page can. */
static unsigned last_row(const LbvhTabular *table, unsigned first)
{
    if (first + PAGE_ROWS >= table->rows->len)
        return table->rows->len;
    for (unsigned end = first + PAGE_ROWS; end > first; end--)
        if (lbvh_tabular_width(table, end) == 1)
            return end;
    return first + PAGE_ROWS;
}

/* results.tex while it is written. */
typedef struct {
    GString *text;
    unsigned floats;
} Paper;

static void count_float(Paper *paper)
{
    if (++paper->floats % FLOATS_IN_WAITING == 0)
        g_string_append(paper->text, "\\clearpage\n");
}

typedef struct {
    const char *kind, *command; /* "table" or "figure", and what reads its file */
    const char *name, *caption;
    bool wide, continued;
} Float;

static void append_float(GString *out, Float item)
{
    const char *star = item.wide ? "*" : "";
    g_string_append_printf(out, "\\begin{%s%s}[%s]\\centering\n%s{%ss/%s}\n\\caption{", item.kind,
                           star, item.wide ? "tp" : "htp", item.command, item.kind, item.name);
    lbvh_latex_escape(out, item.caption);
    g_string_append_printf(out, "%s}\\label{%.3s:%s}\n\\end{%s%s}\n",
                           item.continued ? " (Continued.)" : "", item.kind, item.name, item.kind,
                           star);
}

static void write_figure(const LbvhPage *page, LbvhFolder *folder, Paper *paper)
{
    GString *out = g_string_new(NULL);
    append_float(
        out, (Float){"figure", "\\includegraphics", page->name, page->caption, page->wide, false});
    lbvh_folder_write(folder, out, "figures/%s.tex", page->name);
    g_string_append_printf(paper->text, "\\input{figures/%s}\n", page->name);
    count_float(paper);
}

static void write_table(const LbvhTabular *table, LbvhFolder *folder, Paper *paper)
{
    unsigned number = 1;
    for (Part part = {.column = 1}; part.column < lbvh_tabular_width(table, 0);
         part.column = part.column_end) {
        part.column_end = last_column(table, part.column);
        for (part.row = 1; part.row < table->rows->len; part.row = part.row_end, number++) {
            part.row_end = last_row(table, part.row);
            g_autofree char *name =
                number > 1 ? g_strdup_printf("%s-%u", table->name, number) : g_strdup(table->name);
            lbvh_folder_write(folder, tabular_of(table, part), "tables/%s.tex", name);
            append_float(paper->text,
                         (Float){"table", "\\fittable", name, table->caption, false, number > 1});
            count_float(paper);
        }
    }
}

static GString *setup_of(const LbvhDocument *document)
{
    GString *out = g_string_new(NULL);
    lbvh_latex_escape(out, document->setup->str);
    for (unsigned i = 0; i < document->citations->len; i++) {
        const LbvhCitation *citation = &g_array_index(document->citations, LbvhCitation, i);
        lbvh_latex_escape(out, citation->text);
        if (*citation->keys)
            g_string_append_printf(out, "~\\cite{%s}", citation->keys);
    }
    return g_string_append(out, "\n");
}

static void define(GString *out, const char *key, const char *text)
{
    g_string_append_printf(out, "\\lbvhdefine{%s}{", key);
    lbvh_latex_escape(out, text);
    g_string_append(out, "}\n");
}

static GString *macros_of(const LbvhDocument *document)
{
    GString *out = g_string_new(
        "% \\lbvh{KEY} prints a number of the tables. A key that is not below is an error.\n"
        "\\providecommand{\\lbvhdefine}[2]{\\expandafter\\def\\csname lbvh:#1\\endcsname{#2}}\n"
        "\\providecommand{\\lbvh}[1]{\\ifcsname lbvh:#1\\endcsname\\csname lbvh:#1\\endcsname\n"
        "  \\else\\PackageError{lbvh}{No number has the key #1}{See macros.tex.}\\fi}\n");
    for (unsigned i = 0; i < document->study->platforms->len; i++) {
        g_autofree char *key = g_strdup_printf("device%u", i + 1);
        define(out, key, ((const LbvhPlatform *)document->study->platforms->pdata[i])->device);
    }
    for (unsigned i = 0; i < document->macros->len; i += 2)
        define(out, document->macros->pdata[i], document->macros->pdata[i + 1]);
    return out;
}

static const char preamble[] =
    "% pdflatex results && bibtex results && pdflatex results && pdflatex results\n"
    "\\documentclass[twocolumn]{article}\n\\usepackage[T1]{fontenc}\n"
    /* Without it, T1 may come in bitmap fonts, which publishers refuse. */
    "\\IfFileExists{lmodern.sty}{\\usepackage{lmodern}}{}\n"
    "\\usepackage[letterpaper,textwidth=7.01in,textheight=9.25in,columnsep=0.33in]{geometry}\n"
    "\\usepackage{booktabs,graphicx,url}\n\\input{macros}\n"
    "\\ifdefined\\pdfsuppresswarningpagegroup\\pdfsuppresswarningpagegroup=1\\fi\n"
    "\\setcounter{topnumber}{4}\\setcounter{dbltopnumber}{4}\\setcounter{totalnumber}{4}\n"
    "\\renewcommand{\\topfraction}{0.95}\\renewcommand{\\dbltopfraction}{0.95}\n"
    "\\renewcommand{\\textfraction}{0.05}\n"
    "\\newcommand{\\fittable}[1]{\\sbox0{\\footnotesize\\setlength{\\tabcolsep}{4pt}\\input{#1}}%\n"
    "  \\ifdim\\wd0>\\linewidth\\resizebox{\\linewidth}{!}{\\usebox0}\\else\\usebox0\\fi}\n"
    "\\let\\naturalgraphics\\includegraphics\n"
    "\\renewcommand{\\includegraphics}[1]{\\sbox0{\\naturalgraphics{#1}}%\n"
    "  "
    "\\ifdim\\ht0>0.85\\textheight\\resizebox{!}{0.85\\textheight}{\\usebox0}\\else\\usebox0\\fi}\n"
    "\\begin{document}\n\\sloppy\n\\section{Results}\n\\input{setup}\n\n";

void lbvh_write_latex(const LbvhDocument *document, LbvhFolder *folder)
{
    Paper paper = {g_string_new(preamble), 0};
    for (unsigned i = 0; i < document->warnings->len; i++) {
        g_string_append(paper.text, "\\textbf{");
        lbvh_latex_escape(paper.text, document->warnings->pdata[i]);
        g_string_append(paper.text, "}\n\n");
    }
    for (unsigned i = 0; i < document->figures.pages->len; i++)
        write_figure(document->figures.pages->pdata[i], folder, &paper);
    g_string_append(paper.text, "\\clearpage\\onecolumn\n");
    for (unsigned i = 0; i < document->tables->len; i++)
        write_table(document->tables->pdata[i], folder, &paper);
    GString *bibliography = g_string_new(document->bibliography->str);
    if (strstr(bibliography->str, "\\url"))
        g_string_prepend(bibliography, "@preamble{\"\\providecommand{\\url}{\\texttt}\"}\n\n");
    if (bibliography->len)
        g_string_append(paper.text,
                        "\\clearpage\n\\bibliographystyle{plain}\n\\bibliography{references}\n");
    lbvh_folder_write(folder, g_string_append(paper.text, "\\end{document}\n"), "results.tex");
    lbvh_folder_write(folder, setup_of(document), "setup.tex");
    lbvh_folder_write(folder, macros_of(document), "macros.tex");
    lbvh_folder_write(folder, bibliography, "references.bib");
}
