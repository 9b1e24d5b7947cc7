// What the core needs of Microsoft's static runtime: thread-local storage, an entry point and a
// stack probe. It is enough for a test build, and not for one to release.
#include <windows.h>

#define IN_SECTION(name) __attribute__((section(name), used))

int _fltused;
ULONG _tls_index;
IN_SECTION(".tls") char _tls_start = 0;
IN_SECTION(".tls$ZZZ") char _tls_end = 0;
IN_SECTION(".CRT$XLA") const PIMAGE_TLS_CALLBACK __xl_a = 0;
IN_SECTION(".CRT$XLZ") const PIMAGE_TLS_CALLBACK __xl_z = 0;
const IMAGE_TLS_DIRECTORY _tls_used = {
    (ULONG_PTR)&_tls_start, (ULONG_PTR)&_tls_end, (ULONG_PTR)&_tls_index, (ULONG_PTR)(&__xl_a + 1),
};
const void *type_info_vtable[1] __asm__("\"??_7type_info@@6B@\"") = {0};

BOOL WINAPI _DllMainCRTStartup(HINSTANCE library, DWORD reason, LPVOID reserved) { return TRUE; }

__asm__(".text\n.globl __chkstk\n__chkstk: jmp ___chkstk_ms");
