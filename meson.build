project(
  'rowlens',
  'cpp',
  version: '0.1.0',
  license: 'BSL-1.0',
  meson_version: '>=1.0.1',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'b_ndebug=if-release', 'warning_level=3', 'unity_size=1000'],
)

fs = import('fs')
cpp = meson.get_compiler('cpp')
add_project_arguments(cpp.get_supported_arguments('-Wconversion'), language: 'cpp')

# For XML and files. It is part of glibc, and Windows does without it.
iconv_dep = host_machine.system() == 'windows' ? declare_dependency() : dependency('iconv')
threads_dep = dependency('threads')

# What the library needs without its opt-in parts.
rowlens_dep = declare_dependency(
  include_directories: include_directories('include'),
  dependencies: [
    dependency('boost', version: '>=1.81', include_type: 'system'),
    dependency('fmt', version: '>=9.1', include_type: 'system'),
    iconv_dep,
    threads_dep,
  ],
)
meson.override_dependency('rowlens', rowlens_dep)

# IANA time zones come from the standard library where that has them, and else from cctz.
has_tzdb = cpp.compiles('#include <chrono>\nstatic_assert(__cpp_lib_chrono >= 201907L);', args: '-std=c++20')
time_zones_dep = declare_dependency()
if not has_tzdb or get_option('time_zones').disabled()
  time_zones_dep = cpp.find_library('cctz', has_headers: 'cctz/time_zone.h', required: get_option('time_zones'))
endif

# The opt-in parts, each under the name of its feature in meson_options.txt. One that is missing is not found().
optional = {
  'boost_json': dependency(
    'boost',
    version: '>=1.81',
    modules: ['json'],
    include_type: 'system',
    required: get_option('boost_json'),
  ),
  'zlib': dependency('zlib', include_type: 'system', required: get_option('zlib')),
  'zstd': dependency('libzstd', include_type: 'system', required: get_option('zstd')),
  'isal': dependency('libisal', include_type: 'system', required: get_option('isal')),
  'bzip2': cpp.find_library('bz2', has_headers: 'bzlib.h', required: get_option('bzip2')),
  'lz4': dependency('liblz4', include_type: 'system', required: get_option('lz4')),
  'snappy': cpp.find_library('snappy', has_headers: 'snappy.h', required: get_option('snappy')),
  'time_zones': time_zones_dep,
  'yaml': dependency('yaml-cpp', version: '>=0.7', include_type: 'system', required: get_option('yaml')),
  'parquet': dependency('parquet', version: '>=21', include_type: 'system', required: get_option('parquet')),
  'libxml2': dependency('libxml-2.0', include_type: 'system', required: get_option('libxml2')),
}
foreach name, part : optional
  summary(name, part.found(), section: 'Optional parts', bool_yn: true)
  if not part.found()
    message('Left out: the optional part', name)
  endif
endforeach

# Those that are parts of the library are each a dependency of their own, by every route of docs/install.md.
# ROWLENS_WITH_NAME lets the headers that can do without a part use it.
library_parts = ['boost_json', 'bzip2', 'isal', 'lz4', 'parquet', 'snappy', 'time_zones', 'yaml', 'zlib', 'zstd']
found_parts_dep = []
foreach name : library_parts
  if optional[name].found()
    part = declare_dependency(compile_args: '-DROWLENS_WITH_' + name.to_upper(), dependencies: optional[name])
    meson.override_dependency('rowlens-' + name, declare_dependency(dependencies: [rowlens_dep, part]))
    # Apache Arrow takes long to load, and nothing that is compiled once needs Boost.JSON.
    if name not in ['boost_json', 'parquet']
      found_parts_dep += part
    endif
  endif
endforeach

# A project that depends on rowlens gets the headers alone, unless it asks for more.
wanted = {}
foreach name : ['command', 'examples', 'tests', 'benchmarks']
  wanted += {name: get_option(name).disable_auto_if(meson.is_subproject())}
endforeach

# Each source file of a program would instantiate the same templates again, so they are compiled as one unit.
one_unit = ['unity=on', 'unity_size=1000']

subdir('src')
subdir('tools')
subdir('examples')
subdir('tests')
subdir('benchmarks')
if not meson.is_subproject()
  subdir('packaging')
endif
