#include "gpu/program.h"

#include "gpu/context.h"

#include <string.h>

#define SAMPLER_SUFFIX "Texels"

enum {
    MAX_NAME = 128
};

/* For linters, and for reading what the compiler was given and what it made. */
static void dump(const char *hash, const char *extension, const char *data, size_t bytes)
{
    const char *folder = g_getenv("LBVH_DUMP_SHADERS");
    if (!folder)
        return;
    g_autofree char *path = g_strdup_printf("%s/%.16s.%s", folder, hash, extension);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, data, (gssize)bytes, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                  &error))
        g_printerr("lbvh: %s\n", error->message);
}

static void dump_source(const LbvhSource *source, const char *hash)
{
    g_autoptr(GString) text = g_string_new(source->text->str);
    for (unsigned i = 0; i < source->paths->len; i++)
        g_string_append_printf(text, "// file %s\n", (char *)source->paths->pdata[i]);
    dump(hash, "comp", text->str, text->len);
}

GBytes *lbvh_program_binary(const LbvhProgram *program)
{
    GLint format_count = 0, length = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &format_count);
    if (format_count)
        glGetProgramiv(program->id, GL_PROGRAM_BINARY_LENGTH, &length);
    char *binary = g_malloc((size_t)length);
    if (length) {
        glGetProgramBinary(program->id, length, &length, &(GLenum){0}, binary);
        dump(program->hash, "bin", binary, (size_t)length);
    }
    return g_bytes_new_take(binary, (size_t)length);
}

static GLuint create_program(const char *text)
{
    return glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
}

static bool check_linked(GLuint program, const LbvhSource *source, GError **error)
{
    GLint linked = 0, log_length = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return true;
    glGetProgramiv(program, GL_INFO_LOG_LENGTH, &log_length);
    g_autofree char *log = g_malloc0((gsize)log_length + 1);
    glGetProgramInfoLog(program, log_length, NULL, log);
    g_autofree char *explained = lbvh_source_explain(source, log);
    return lbvh_fail(error, LBVH_ERROR_INPUT, "%s does not compile:\n%s", source->title->str,
                     explained);
}

static GLuint resource_count(GLuint program, GLenum interface)
{
    GLint count = 0;
    glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return (GLuint)count;
}

static GLint resource_property(GLuint program, GLenum interface, GLuint index, GLenum property)
{
    GLint value = 0;
    glGetProgramResourceiv(program, interface, index, 1, &property, 1, NULL, &value);
    return value;
}

static const char *resource_name(GLuint program, GLenum interface, GLuint index)
{
    char name[MAX_NAME] = "";
    glGetProgramResourceName(program, interface, index, sizeof name, NULL, name);
    return g_intern_string(name);
}

static bool find_blocks(LbvhProgram *program, GError **error)
{
    const GLenum block = GL_SHADER_STORAGE_BLOCK;
    GLuint count = resource_count(program->id, block);
    if (count > LBVH_MAX_BLOCKS)
        return lbvh_fail(error, LBVH_ERROR_INPUT, "%s has %u storage blocks; the limit is %d",
                         program->title, count, LBVH_MAX_BLOCKS);
    program->block_count = (GLsizei)count;
    for (GLuint i = 0; i < count; i++) {
        glShaderStorageBlockBinding(program->id, i, i);
        program->blocks[i] = resource_name(program->id, block, i);
        program->has_waits |= g_str_equal(program->blocks[i], "Waits");
        program->used_blocks[i] =
            resource_property(program->id, block, i, GL_REFERENCED_BY_COMPUTE_SHADER);
    }
    return true;
}

static bool add_uniform(LbvhProgram *program, GLuint index, GError **error)
{
    LbvhUniform uniform = {resource_name(program->id, GL_UNIFORM, index),
                           resource_property(program->id, GL_UNIFORM, index, GL_LOCATION)};
    GLint type = resource_property(program->id, GL_UNIFORM, index, GL_TYPE);
    if (type == GL_UNSIGNED_INT && uniform.location >= 0) {
        g_array_append_val(program->uniforms, uniform);
        return true;
    }
    if (type != GL_UNSIGNED_INT_SAMPLER_BUFFER || !g_str_has_suffix(uniform.name, SAMPLER_SUFFIX))
        return lbvh_fail(error, LBVH_ERROR_INPUT,
                         "%s uses the uniform %s, which cannot be set: a uniform is a uint, or a "
                         "usamplerBuffer named BUFFER" SAMPLER_SUFFIX,
                         program->title, uniform.name);
    if (program->sampler_count == LBVH_MAX_SAMPLERS)
        return lbvh_fail(error, LBVH_ERROR_INPUT, "%s: the sampler %s is past the limit of %d",
                         program->title, uniform.name, LBVH_MAX_SAMPLERS);
    g_autofree char *name = g_strndup(uniform.name, strlen(uniform.name) - strlen(SAMPLER_SUFFIX));
    glProgramUniform1i(program->id, uniform.location, program->sampler_count);
    program->sampled[program->sampler_count++] = g_intern_string(name);
    return true;
}

static bool find_resources(LbvhProgram *program, GError **error)
{
    for (GLuint i = 0; i < resource_count(program->id, GL_UNIFORM); i++)
        if (!add_uniform(program, i, error))
            return false;
    GLint size[3] = {0};
    glGetProgramiv(program->id, GL_COMPUTE_WORK_GROUP_SIZE, size);
    program->group_size = (uint32_t)(size[0] * size[1] * size[2]);
    return find_blocks(program, error);
}

static LbvhProgram *find_by_source(LbvhGpu *gpu, const LbvhShader *shader, GError **error)
{
    g_autoptr(LbvhSource) source = lbvh_source_new(shader, &gpu->info, error);
    if (!source)
        return NULL;
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source->text->str, -1);
    LbvhProgram *program = g_hash_table_lookup(gpu->programs, hash);
    if (program)
        return program;
    program = g_new(LbvhProgram, 1);
    *program = (LbvhProgram){.id = create_program(source->text->str),
                             .hash = g_steal_pointer(&hash),
                             .title = g_strdup(source->title->str),
                             .text = g_string_new(source->text->str),
                             .is_instrumented = source->is_instrumented,
                             .overlaps = shader->overlaps,
                             .reads_cached = source->reads_cached,
                             .uniforms = g_array_new(false, false, sizeof(LbvhUniform))};
    if (!check_linked(program->id, source, error) || !find_resources(program, error)) {
        lbvh_program_free(program);
        return NULL;
    }
    g_hash_table_insert(gpu->programs, program->hash, program);
    dump_source(source, program->hash);
    return program;
}

LbvhProgram *lbvh_program_find(LbvhGpu *gpu, const LbvhShader *shader, GError **error)
{
    if (!gpu->described_programs)
        return find_by_source(gpu, shader, error);
    g_autofree char *description = lbvh_shader_describe(shader, &gpu->info);
    LbvhProgram *program = g_hash_table_lookup(gpu->described_programs, description);
    if (program)
        return program;
    program = find_by_source(gpu, shader, error);
    if (program)
        g_hash_table_insert(gpu->described_programs, g_steal_pointer(&description), program);
    return program;
}

void lbvh_program_free(void *data)
{
    LbvhProgram *program = data;
    glDeleteProgram(program->id);
    g_free(program->hash);
    g_free(program->title);
    g_string_free(program->text, true);
    g_array_unref(program->uniforms);
    g_free(program);
}

/* Mesa 22 calls most blocks unreferenced. Under the layout `packed`, though, it lists only the
 * variables that are used, so a second program in that layout tells. */
static void learn_used_blocks(LbvhProgram *program)
{
    g_string_replace(program->text, "std430", "packed", 0);
    GLuint packed = create_program(program->text->str);
    for (GLuint i = 0; i < resource_count(packed, GL_BUFFER_VARIABLE); i++) {
        GLuint index = (GLuint)resource_property(packed, GL_BUFFER_VARIABLE, i, GL_BLOCK_INDEX);
        const char *name = resource_name(packed, GL_SHADER_STORAGE_BLOCK, index);
        for (GLsizei point = 0; point < program->block_count; point++)
            program->used_blocks[point] |= program->blocks[point] == name;
    }
    glDeleteProgram(packed);
    program->knows_used_blocks = true;
}

bool lbvh_program_uses_block(LbvhProgram *program, GLsizei point)
{
    if (!program->used_blocks[point] && !program->knows_used_blocks)
        learn_used_blocks(program);
    return program->used_blocks[point];
}
