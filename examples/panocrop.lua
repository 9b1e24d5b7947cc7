-- panocrop in darktable: two buttons among the lighttable's actions on the selected images.
--
-- Each exports an image as a 16-bit TIFF beside its original, has panocrop finish that file, and
-- adds it to the original's group. docs/hosts.md says how to set it up.

local dt = require "darktable"

local IS_WINDOWS = dt.configuration.running_os == "windows"

dt.preferences.register(
  "panocrop", "program", "string", "panocrop: program",
  "its full path, unless it is on the PATH", "panocrop"
)

-- A word that the shell takes as text. Windows's expands % and ! even between quotes.
local function quoted(word)
  if not IS_WINDOWS then
    return "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  if word:find('[%%!"]') then
    error(word .. ' has one of % ! " in its path; rename it', 0)
  end
  return '"' .. word .. '"'
end

-- A file's start and size, which change when it is written anew. Nothing if there is no file.
local function state(path)
  local file <close> = io.open(path, "rb")
  return file and (file:read(4096) or "") .. file:seek("end")
end

local function free_name(image)
  local stem = image.path .. "/" .. image.filename:gsub("%.[^.]*$", "") .. "_panocrop"
  local path, number = stem .. ".tif", 1
  while state(path) or state(path .. ".xmp") do
    number = number + 1
    path = stem .. "_" .. number .. ".tif"
  end
  return path
end

local function export(image, path)
  local format = dt.new_format("tiff")
  format.bpp, format.max_width, format.max_height = 16, 0, 0
  format:write_image(image, path)
  return state(path) or error(path .. " cannot be written; is its folder read-only?", 0)
end

-- Returns the last thing that panocrop said, if it failed. darktable stays usable meanwhile.
local function call(command, quoted_path)
  local program = quoted(dt.preferences.read("panocrop", "program", "string"))
  local log = dt.configuration.tmp_dir .. "/panocrop-" .. math.random(1 << 62) .. ".log"
  local line = ("%s %s --in-place %s 2>%s"):format(program, command, quoted_path, quoted(log))
  local status = dt.control.execute(IS_WINDOWS and '"' .. line .. '"' or line)
  local last = "it was stopped"
  for said in io.lines(log) do
    last = said
  end
  os.remove(log)
  return status ~= 0 and last
end

-- `command` is "run" or "edit". Returns the new image, or fails with the reason for having none.
local function finish(image, command)
  local path = free_name(image)
  local quoted_path, exported = quoted(path), export(image, path)
  local _, failure = pcall(call, command, quoted_path)
  if state(path) == exported then
    os.remove(path)
    error(failure or "nothing was changed in " .. image.filename, 0)
  end
  local finished = dt.database.import(path)
  finished:group_with(image)
  return finished
end

local function add_button(command, label, tooltip)
  dt.gui.libs.image.register_action("panocrop_" .. command, label, function(_, images)
    for _, image in ipairs(images) do
      dt.print("panocrop: working on " .. image.filename)
      local done, outcome = pcall(finish, image, command)
      dt.print("panocrop: " .. (done and "added " .. outcome.filename or outcome))
    end
  end, tooltip)
end

add_button("run", "finish with panocrop", "crop and fill the border, in a new TIFF")
add_button("edit", "edit in panocrop", "finish a new TIFF by hand; save it, and close the page")

return { finish = finish }
