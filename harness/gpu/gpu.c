/* Finds a device through EGL and opens a context on it. */
#include "gpu/context.h"
#include "gpu/program.h"
#include "gpu/visible_devices.h"

#include <string.h>

#ifndef EGL_DRM_RENDER_NODE_FILE_EXT /* which epoxy 1.5.10 lacks */
#define EGL_DRM_RENDER_NODE_FILE_EXT 0x3377
#endif

#define DEBUG_VARIABLE "LBVH_DEBUG"
#define TUNING_VARIABLE "LBVH_TUNING"

enum {
    MAX_DEVICES = 64
};

typedef struct {
    EGLDeviceEXT handles[MAX_DEVICES];
    unsigned count;
} Devices;

static Devices find_devices(void)
{
    Devices devices = {0};
    EGLint count = 0;
    /* Over lavapipe, zink would compile a shader anew for its uniforms' values, for minutes. */
    g_setenv("ZINK_INLINE_UNIFORMS", "0", false);
    /* epoxy resolves extensions through the current display, and there is none yet. */
    PFNEGLQUERYDEVICESEXTPROC query =
        epoxy_has_egl() ? (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT") : NULL;
    if (query && query(MAX_DEVICES, devices.handles, &count))
        devices.count = (unsigned)count;
    return devices;
}

static const char *device_string(EGLDeviceEXT device, EGLint name)
{
    PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    return query(device, name);
}

static bool device_has_extension(EGLDeviceEXT device, const char *name)
{
    const char *extensions = device_string(device, EGL_EXTENSIONS);
    return extensions && epoxy_extension_in_string(extensions, name);
}

static LbvhDeviceIds identify(EGLDeviceEXT device)
{
    PFNEGLQUERYDEVICEATTRIBEXTPROC query =
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)eglGetProcAddress("eglQueryDeviceAttribEXT");
    EGLAttrib ordinal = -1;
    bool is_cuda = device_has_extension(device, "EGL_NV_device_cuda");
    LbvhDeviceIds ids = {.is_nvidia = is_cuda};
    ids.is_first_in_cuda = is_cuda && query(device, EGL_CUDA_DEVICE_NV, &ordinal) && ordinal == 0;
    if (device_has_extension(device, "EGL_EXT_device_drm_render_node"))
        ids.render_node = device_string(device, EGL_DRM_RENDER_NODE_FILE_EXT);
    return ids;
}

static EGLContext create_context(EGLDisplay display)
{
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return EGL_NO_CONTEXT;
    EGLContext context = EGL_NO_CONTEXT;
    for (EGLint minor = 6; minor >= 5 && context == EGL_NO_CONTEXT; minor--) {
        const EGLint attributes[] = {
            EGL_CONTEXT_MAJOR_VERSION,
            4,
            EGL_CONTEXT_MINOR_VERSION,
            minor,
            EGL_CONTEXT_OPENGL_PROFILE_MASK,
            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
            EGL_NONE,
        };
        context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    return context;
}

static void GLAPIENTRY on_message(GLenum source, GLenum type, G_GNUC_UNUSED GLuint id,
                                  G_GNUC_UNUSED GLenum severity, G_GNUC_UNUSED GLsizei length,
                                  const GLchar *message, const void *data)
{
    LbvhGpu *gpu = (LbvhGpu *)data;
    if (source != GL_DEBUG_SOURCE_API)
        return; /* the compiler's messages come through its log */
    if (type == GL_DEBUG_TYPE_ERROR)
        lbvh_gpu_fault(gpu, LBVH_ERROR_NO_VERDICT, "OpenGL: %s", message);
    else if (type == GL_DEBUG_TYPE_PERFORMANCE &&
             !g_ptr_array_find_with_equal_func(gpu->findings, message, g_str_equal, NULL))
        g_ptr_array_add(gpu->findings, g_strdup(message));
}

void lbvh_gpu_enable_debugging(void)
{
    g_setenv(DEBUG_VARIABLE, "1", true);
}

void lbvh_gpu_use_tuning_file(const char *path)
{
    g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : g_strdup("");
    g_setenv(TUNING_VARIABLE, absolute, true);
}

const char *lbvh_gpu_tuning_file(void)
{
    const char *path = g_getenv(TUNING_VARIABLE);
    return path && *path ? path : NULL;
}

bool lbvh_gpu_set_debugging(LbvhGpu *gpu, bool debugging)
{
    bool before = gpu->info.debugging;
    gpu->info.debugging = debugging;
    return before;
}

void lbvh_gpu_read_shaders_once(LbvhGpu *gpu)
{
    gpu->described_programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static LbvhBuffer zeroed_quad(LbvhGpu *gpu)
{
    LbvhBuffer buffer = {.gpu = gpu, .bytes = sizeof(uint32_t[4])};
    glCreateBuffers(1, &buffer.id);
    glNamedBufferStorage(buffer.id, sizeof(uint32_t[4]), (uint32_t[4]){0}, 0);
    return buffer;
}

static LbvhGpu *open_device(const Devices *devices, unsigned index)
{
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
    EGLDisplay display = get_display(EGL_PLATFORM_DEVICE_EXT, devices->handles[index], NULL);
    EGLContext context = create_context(display);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return NULL;

    LbvhGpu *gpu = g_new0(LbvhGpu, 1);
    gpu->display = display;
    gpu->context = context;
    gpu->findings = g_ptr_array_new_with_free_func(g_free);
    gpu->programs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, lbvh_program_free);
    lbvh_gpu_describe(gpu, index, &gpu->fault);
    gpu->info.debugging = g_strcmp0(g_getenv(DEBUG_VARIABLE), "1") == 0;
    glDebugMessageCallback(on_message, gpu);
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glCreateBuffers(1, &gpu->ordinal_marks);
    glNamedBufferStorage(gpu->ordinal_marks, (LBVH_MAX_ORDINAL + 1) * sizeof(uint32_t[4]), NULL, 0);
    gpu->loop_cap_report = zeroed_quad(gpu);
    gpu->waits = zeroed_quad(gpu);
    return gpu;
}

static LbvhGpu *open_software(const Devices *devices)
{
    for (unsigned index = 0; index < devices->count; index++)
        if (device_has_extension(devices->handles[index], "EGL_MESA_device_software"))
            return open_device(devices, index);
    return NULL;
}

/* The first real GPU that has this UUID or, without one, that the job may use. */
static LbvhGpu *open_hardware(const Devices *devices, const char *uuid)
{
    for (unsigned index = 0; index < devices->count; index++) {
        if (device_has_extension(devices->handles[index], "EGL_MESA_device_software") ||
            (!uuid && !lbvh_device_is_visible(identify(devices->handles[index]), LBVH_KFD_NODES)))
            continue;
        LbvhGpu *gpu = open_device(devices, index);
        if (gpu && !gpu->info.software && (!uuid || g_strcmp0(gpu->info.uuid, uuid) == 0))
            return gpu;
        lbvh_gpu_close(gpu);
    }
    return NULL;
}

LbvhGpu *lbvh_gpu_open(const char *device, GError **error)
{
    Devices devices = find_devices();
    LbvhGpu *gpu = NULL;
    guint64 index = 0;
    if (!device || g_str_has_prefix(device, "GPU-")) {
        gpu = open_hardware(&devices, device);
        if (!gpu && !device)
            gpu = open_software(&devices);
    } else if (g_ascii_strcasecmp(device, "software") == 0) {
        gpu = open_software(&devices);
    } else if (!g_ascii_string_to_unsigned(device, 10, 0, G_MAXUINT, &index, NULL)) {
        lbvh_fail(error, LBVH_ERROR_INPUT,
                  "--device takes an index, a UUID or 'software', not '%s'", device);
        return NULL;
    } else if (index < devices.count) {
        gpu = open_device(&devices, (unsigned)index);
    }

    if (!gpu && device)
        lbvh_fail(error, LBVH_ERROR_NO_VERDICT,
                  "device '%s' is not there, or lacks OpenGL 4.5; see 'lbvh list devices'", device);
    else if (!gpu)
        lbvh_fail(error, LBVH_ERROR_NO_VERDICT,
                  "EGL finds no device with OpenGL 4.5: install the GPU's EGL driver or, for "
                  "software, the packages libegl1, libopengl0, libegl-mesa0 and libgl1-mesa-dri");
    else if (!lbvh_gpu_take_fault(gpu, error) ||
             !lbvh_gpu_settle(gpu, lbvh_gpu_tuning_file(), error))
        g_clear_pointer(&gpu, lbvh_gpu_close);
    return gpu;
}

void lbvh_gpu_close(LbvhGpu *gpu)
{
    if (!gpu)
        return;
    lbvh_kernel_free(gpu->fill);
    lbvh_kernel_free(gpu->copy);
    lbvh_kernel_free(gpu->poison);
    lbvh_buffer_free(gpu->debug_log);
    g_clear_pointer(&gpu->described_programs, g_hash_table_unref);
    g_hash_table_unref(gpu->programs);
    /* The device's own buffers go with the context. */
    eglMakeCurrent(gpu->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(gpu->display, gpu->context);
    g_ptr_array_unref(gpu->findings);
    g_clear_error(&gpu->fault);
    lbvh_gpu_info_clear(&gpu->info);
    g_free(gpu);
}

static void info_free(void *info)
{
    lbvh_gpu_info_clear(info);
    g_free(info);
}

GPtrArray *lbvh_gpu_list(void)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(info_free);
    Devices devices = find_devices();
    for (unsigned index = 0; index < devices.count; index++) {
        g_autoptr(LbvhGpu) gpu = open_device(&devices, index);
        if (gpu) {
            g_ptr_array_add(list, g_memdup2(&gpu->info, sizeof gpu->info));
            gpu->info = (LbvhGpuInfo){0};
        }
    }
    return list;
}

bool lbvh_gpu_take_fault(LbvhGpu *gpu, GError **error)
{
    GLenum code = glGetError();
    if (code != GL_NO_ERROR)
        lbvh_gpu_fault(gpu, LBVH_ERROR_NO_VERDICT, "OpenGL: error 0x%04x", code);
    if (!gpu->fault)
        return true;
    g_propagate_error(error, g_steal_pointer(&gpu->fault));
    return false;
}

static gboolean has_id(G_GNUC_UNUSED void *hash, void *program, void *id)
{
    return ((LbvhProgram *)program)->id == *(GLuint *)id;
}

static void check_loop_cap(LbvhGpu *gpu)
{
    GLuint id = 0;
    lbvh_buffer_read(&gpu->loop_cap_report, 0, sizeof id, &id);
    const LbvhProgram *program = id ? g_hash_table_find(gpu->programs, has_id, &id) : NULL;
    if (!program)
        return;
    lbvh_buffer_write(&gpu->loop_cap_report, 0, sizeof id, &(GLuint){0});
    lbvh_gpu_fault(gpu, LBVH_ERROR_CUT_SHORT,
                   "the device cut a loop of %s short: llvmpipe allows a thread 65,535 turns of "
                   "all its loops. Unless the loop is endless, use a GPU or a smaller scene",
                   program->title);
}

bool lbvh_gpu_finish(LbvhGpu *gpu, GError **error)
{
    lbvh_overlap_end(gpu);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT); /* here it is in nobody's time */
    glFinish();
    if (!lbvh_overlap_waits_ended(gpu))
        lbvh_gpu_fault(
            gpu, LBVH_ERROR_NO_VERDICT,
            "a group waited a second in vain for others to finish. Unless a variant's own "
            "wait is at fault, run with --set dispatch.ordering=barriers");
    if (gpu->info.caps_loops)
        check_loop_cap(gpu);
    return lbvh_gpu_take_fault(gpu, error);
}

void lbvh_gpu_observe(LbvhGpu *gpu, LbvhDispatchObserver observe, void *context)
{
    gpu->observe = observe;
    gpu->observer_context = context;
}

const GPtrArray *lbvh_gpu_findings(const LbvhGpu *gpu)
{
    return gpu->findings;
}

void lbvh_gpu_flush(G_GNUC_UNUSED LbvhGpu *gpu)
{
    glFlush();
}
