#include "FindBar.h"

#include "SourceEditor.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/PlainText.h"

#include <QCheckBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>

namespace heddle::ui {

using Sci = QsciScintillaBase;

FindBar::FindBar()
    : m_sought(new QLineEdit)
    , m_replacement(new QLineEdit)
    , m_matchesCase(new QCheckBox(tr("Match case")))
    , m_wholeWords(new QCheckBox(tr("Whole words")))
    , m_outcome(newDimLabel("findOutcome", nullptr))
    , m_replaceRow(new QWidget)
{
    m_sought->setObjectName("sought");
    m_sought->setPlaceholderText(tr("Find"));
    m_replacement->setObjectName("replacement");
    m_replacement->setPlaceholderText(tr("Replace with"));
    m_outcome->setWordWrap(false);
    const auto button = [this](const QString& name, const QString& text, auto slot) {
        QPushButton* made = newButton(name, text);
        connect(made, &QPushButton::clicked, this, slot);
        return made;
    };
    for (QLineEdit* field : {m_sought, m_replacement})
        field->setFixedWidth(260);
    filled(m_replaceRow,
           newRow({m_replacement,
                   button("replace", tr("Replace"), &FindBar::replace),
                   button("replaceAll", tr("Replace All"), &FindBar::replaceAll),
                   {}}),
           0, 8);
    filled(this,
           newColumn({newRow({m_sought,
                              button("findNext", tr("Next"), &FindBar::findNext),
                              button("findPrevious", tr("Previous"), &FindBar::findPrevious),
                              m_matchesCase,
                              m_wholeWords,
                              {m_outcome, 1},
                              button("closeFind", tr("Close"), &QWidget::hide)}),
                      m_replaceRow}),
           4);
    setTabOrder(m_sought, m_replacement);

    connect(m_sought, &QLineEdit::textEdited, this, [this] { find(Direction::Here); });
    connect(m_sought, &QLineEdit::returnPressed, this, &FindBar::findNext);
    connect(m_replacement, &QLineEdit::returnPressed, this, &FindBar::replace);
    hide();
}

void FindBar::setEditor(SourceEditor* editor)
{
    m_editor = editor;
    m_outcome->clear();
}

void FindBar::open(bool replaces)
{
    if (const QString selected = m_editor->selectedText(); !selected.isEmpty() && !selected.contains('\n'))
        m_sought->setText(selected);
    m_replaceRow->setVisible(replaces);
    show();
    m_sought->selectAll();
    m_sought->setFocus();
}

void FindBar::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Escape) {
        QWidget::keyPressEvent(event);
        return;
    }
    hide();
    m_editor->setFocus();
}

bool FindBar::find(Direction direction)
{
    const long start = m_editor->SendScintilla(direction == Direction::Forward ? Sci::SCI_GETSELECTIONEND
                                                                               : Sci::SCI_GETSELECTIONSTART);
    const long end = direction == Direction::Backward ? 0 : m_editor->length();
    const bool isFound = search(start, end) || search(m_editor->length() - end, end);
    if (isFound) {
        m_editor->SendScintilla(Sci::SCI_SETSEL, m_editor->SendScintilla(Sci::SCI_GETTARGETSTART),
                                m_editor->SendScintilla(Sci::SCI_GETTARGETEND));
    }
    m_outcome->setText(isFound || m_sought->text().isEmpty() ? QString() : tr("Not found"));
    return isFound;
}

bool FindBar::search(long from, long to) const
{
    const QByteArray sought = encoded(m_sought->text());
    m_editor->SendScintilla(Sci::SCI_SETSEARCHFLAGS,
                            (m_matchesCase->isChecked() ? Sci::SCFIND_MATCHCASE : 0)
                                | (m_wholeWords->isChecked() ? Sci::SCFIND_WHOLEWORD : 0));
    m_editor->SendScintilla(Sci::SCI_SETTARGETRANGE, from, to);
    // A character that Latin-1 lacks is encoded as a question mark, and must not find those.
    const bool isEncodable = m_editor->isUtf8() || QString::fromLatin1(sought) == m_sought->text();
    return !sought.isEmpty() && isEncodable
        && m_editor->SendScintilla(Sci::SCI_SEARCHINTARGET, uintptr_t(sought.size()), sought.data()) >= 0;
}

void FindBar::replace()
{
    const bool hadSelection = m_editor->hasSelectedText();
    const long selected = m_editor->SendScintilla(Sci::SCI_GETSELECTIONSTART);
    // Only a match that the user has seen is replaced.
    if (find(Direction::Here) && hadSelection && m_editor->SendScintilla(Sci::SCI_GETTARGETSTART) == selected) {
        m_editor->SendScintilla(Sci::SCI_GOTOPOS, replaceTarget());
        findNext();
    }
}

void FindBar::replaceAll()
{
    int count = 0;
    m_editor->beginUndoAction();
    for (long from = 0; search(from, m_editor->length()); ++count)
        from = replaceTarget();
    m_editor->endUndoAction();
    m_outcome->setText(tr("Replaced: %1").arg(count));
}

long FindBar::replaceTarget()
{
    const QByteArray text = encoded(m_replacement->text());
    m_editor->SendScintilla(Sci::SCI_REPLACETARGET, uintptr_t(text.size()), text.data());
    return m_editor->SendScintilla(Sci::SCI_GETTARGETEND);
}

QByteArray FindBar::encoded(const QString& text) const
{
    return m_editor->isUtf8() ? text.toUtf8() : text.toLatin1();
}

} // namespace heddle::ui
