#pragma once

class QMainWindow;

namespace gs {

/// Opens a list of every action in the window's menus, which typing narrows down.
void openCommandPalette(QMainWindow& window);

} // namespace gs
